package io.millrace.transform.mapping;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** A user's regular expression, which gives up on a text where it would otherwise run for hours. */
final class Regex {
  private static final int MAX_LENGTH = 1000;
  private static final long BASE_READS = 2_000_000;
  private static final long READS_PER_CHARACTER = 100;

  private final Pattern pattern;

  Regex(String source) {
    if (source.isEmpty() || source.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("a pattern has 1 to " + MAX_LENGTH + " characters");
    }
    try {
      pattern = Pattern.compile(source);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException("not a valid pattern: " + e.getDescription(), e);
    }
  }

  /** A match in which no group took part, on which references to groups can be tried out. */
  Matcher emptyMatch() {
    Matcher match = Pattern.compile("|" + pattern.pattern()).matcher("");
    if (!match.find()) {
      throw new IllegalStateException("an empty alternative always matches");
    }
    return match;
  }

  List<String> split(String text) {
    return guard(text, metered -> Arrays.asList(pattern.split(metered, -1)));
  }

  /** Null where the pattern is not found. */
  @Nullable String find(String text, Function<Matcher, String> group) {
    return guard(
            text,
            metered -> {
              Matcher match = pattern.matcher(metered);
              return Optional.ofNullable(match.find() ? group.apply(match) : null);
            })
        .orElse(null);
  }

  String replace(String text, String replacement) {
    return guard(
        text,
        metered -> {
          Matcher match = pattern.matcher(metered);
          StringBuilder result = new StringBuilder();
          while (match.find()) {
            match.appendReplacement(result, replacement);
            Steps.checkGrowth(text, result.length());
          }
          return match.appendTail(result).toString();
        });
  }

  private <T> T guard(String text, Function<CharSequence, T> work) {
    try {
      return work.apply(new Metered(text));
    } catch (StackOverflowError e) {
      throw tooCostly(text);
    }
  }

  private IllegalArgumentException tooCostly(String text) {
    return new IllegalArgumentException(
        "the pattern '%s' is past its limit of work on a text of %d characters; avoid nested repetition"
            .formatted(pattern, text.length()));
  }

  /** Counts the characters that the engine reads, which is where backtracking shows. */
  private final class Metered implements CharSequence {
    private final String text;
    private long readsLeft;

    Metered(String text) {
      this.text = text;
      this.readsLeft = BASE_READS + READS_PER_CHARACTER * text.length();
    }

    @Override
    public char charAt(int index) {
      if (--readsLeft < 0) {
        throw tooCostly(text);
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
