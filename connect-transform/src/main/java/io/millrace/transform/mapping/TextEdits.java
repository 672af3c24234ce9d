package io.millrace.transform.mapping;

import io.millrace.common.config.Node;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The steps that cut, extend and replace text. */
final class TextEdits {
  private static final int MAX_WIDTH = 10_000;
  private static final int MAX_POSITION = 1_000_000_000;

  private enum Side {
    LEFT,
    RIGHT
  }

  private TextEdits() {}

  static Steps.Edit suffix(String suffix) {
    return text -> text + suffix;
  }

  static Steps.Edit replace(Node options) {
    options.allow("text", "pattern", "with");
    Node with = options.get("with");
    String replacement = with.text();
    if (usesPattern(options, "text")) {
      Regex regex = options.get("pattern").as(Regex::new);
      tryOut(with, () -> regex.emptyMatch().appendReplacement(new StringBuilder(), replacement));
      return text -> regex.replace(text, replacement);
    }
    String literal = Options.nonEmpty(options.get("text"));
    if (replacement.length() <= literal.length()) {
      return text -> text.replace(literal, replacement);
    }
    return text -> {
      long length = text.length();
      for (int at = text.indexOf(literal);
          at >= 0;
          at = text.indexOf(literal, at + literal.length())) {
        length += replacement.length() - literal.length();
      }
      Steps.checkGrowth(text, length);
      return text.replace(literal, replacement);
    };
  }

  static Function<String, List<String>> split(Node given) {
    Node options = Options.expand(given, "text").allow("text", "pattern");
    if (usesPattern(options, "text")) {
      return options.get("pattern").as(Regex::new)::split;
    }
    return new Regex(Pattern.quote(Options.nonEmpty(options.get("text"))))::split;
  }

  static Steps.Edit extract(Node given) {
    Node options = Options.expand(given, "pattern").allow("pattern", "group", "start", "end");
    if (usesPattern(options, "start", "end")) {
      Regex regex = options.get("pattern").as(Regex::new);
      Function<Matcher, String> group = group(options.get("group"), regex);
      tryOut(options.get("group"), () -> group.apply(regex.emptyMatch()));
      return text -> regex.find(text, group);
    }
    Rule.refuseUnless(false, options, "needs pattern", "group");
    int start = position(options.get("start"), 0);
    int end = position(options.get("end"), MAX_POSITION);
    if ((start < 0) == (end < 0) && end <= start) {
      throw options.get("end").error("must lie after start");
    }
    return text -> {
      int from = offset(text, start);
      return text.substring(from, Math.max(from, offset(text, end)));
    };
  }

  static Steps.Edit pad(Node given) {
    Node options = Options.expand(given, "width").allow("width", "with", "side");
    int width = options.get("width").number(1, MAX_WIDTH);
    String filler = Options.character(options.get("with"), "0");
    Side side = options.get("side").choiceOr(Side.LEFT);
    return text -> {
      String padding = filler.repeat(Math.max(0, width - Options.length(text)));
      if (side == Side.RIGHT) {
        return text + padding;
      }
      int sign = filler.equals("0") && text.startsWith("-") ? 1 : 0;
      return text.substring(0, sign) + padding + text.substring(sign);
    };
  }

  private static boolean usesPattern(Node options, String... otherwise) {
    boolean pattern = options.get("pattern").isPresent();
    if (pattern == Stream.of(otherwise).anyMatch(key -> options.get(key).isPresent())) {
      throw options.error("needs either pattern or " + String.join(" and ", otherwise));
    }
    return pattern;
  }

  private static Function<Matcher, String> group(Node group, Regex regex) {
    if (group.value() instanceof String name) {
      return match -> match.group(name);
    }
    int number =
        group.isPresent() ? group.number(0, 999) : Math.min(1, regex.emptyMatch().groupCount());
    return match -> match.group(number);
  }

  /** Shows a reference to a group that the pattern lacks now, and not at the first match. */
  private static void tryOut(Node place, Supplier<?> use) {
    try {
      Object unused = use.get();
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw place.error("does not suit the pattern: " + e.getMessage());
    }
  }

  private static int position(Node node, int ifAbsent) {
    return node.isPresent() ? node.number(-MAX_POSITION, MAX_POSITION) : ifAbsent;
  }

  private static int offset(String text, int position) {
    int length = Options.length(text);
    return text.offsetByCodePoints(
        0, position < 0 ? Math.max(0, length + position) : Math.min(length, position));
  }
}
