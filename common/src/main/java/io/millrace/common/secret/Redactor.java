package io.millrace.common.secret;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Removes known secrets from text, in any encoding, and whatever has the shape of a well-known
 * token. Its cost follows the length of the text, not the number of secrets. Safe to share between
 * threads.
 */
public final class Redactor {
  /** Knows only the shapes, and learns nothing. */
  public static final Redactor NONE = new Redactor();

  private static final String MASK = "[redacted]";
  private static final Pattern TOKEN_SHAPES =
      Pattern.compile(
          String.join(
              "|",
              "gh[pousr]_[A-Za-z0-9]{20,}",
              "github_pat_\\w{20,}",
              "[sr]k_(?:live|test)_[A-Za-z0-9]{10,}",
              "whsec_[A-Za-z0-9+/]{10,}",
              // A JWT is tried once a word, or a long word would take quadratic time.
              "(?:(?<![\\w-])|(?<=%\\p{XDigit}{2}))eyJ[\\w-]{5,}+(?:\\.[\\w-]*+){2,4}"));
  // Far more than the tokens of one login that a request or a reply can still hold.
  private static final int REMEMBERED = 32;
  private static final int SHORTEST_DISTINCTIVE = 8;
  // Messages cut a long value short. None of them shows more than this of it.
  private static final int LONGEST_CUT = 64;
  private static final Pattern ELLIPSIS = Pattern.compile("(?<!\\.)\\.{3}");
  private static final Pattern SPACE = Pattern.compile("[\\s\\p{Cntrl}]+");

  // A spelling stands in its list once for each holder, so that one may forget it and not another.
  private final Map<String, List<Spelling>> byAnchor = new ConcurrentHashMap<>();
  private final NavigableMap<String, Integer> holdersByText = new ConcurrentSkipListMap<>();

  private Redactor() {}

  public static Redactor of(Collection<String> secrets) {
    Redactor redactor = new Redactor();
    secrets.stream().flatMap(secret -> Spelling.allOf(secret).stream()).forEach(redactor::add);
    return redactor;
  }

  /** One redactor for all that these know now. */
  public static Redactor all(List<Redactor> parts) {
    Redactor redactor = new Redactor();
    parts.stream()
        .flatMap(part -> part.byAnchor.values().stream())
        .flatMap(List::stream)
        .distinct()
        .forEach(redactor::add);
    return redactor;
  }

  /** Whether text is too long to be found in other text by chance. */
  public static boolean isDistinctive(String text) {
    return text.length() >= SHORTEST_DISTINCTIVE;
  }

  /** Takes the secrets that one login obtains at run time. Its newest push out its oldest. */
  public Consumer<String> learner() {
    if (this == NONE) {
      throw new IllegalStateException("Redactor.NONE is shared, and cannot learn secrets");
    }
    Set<String> learned = new LinkedHashSet<>();
    return secret -> {
      synchronized (learned) {
        if (!learned.remove(secret)) {
          Spelling.allOf(secret).forEach(this::add);
        }
        learned.add(secret);
        if (learned.size() > REMEMBERED) {
          String oldest = learned.iterator().next();
          learned.remove(oldest);
          Spelling.allOf(oldest).forEach(this::remove);
        }
      }
    };
  }

  public String redact(String text) {
    // All are sought in the same text, so that two which overlap leave no part standing.
    BitSet hidden = new BitSet();
    Stream.concat(matchers(text), Stream.of(TOKEN_SHAPES.matcher(text)))
        .flatMap(Matcher::results)
        .forEach(match -> hidden.set(match.start(), match.end()));
    ELLIPSIS
        .matcher(text)
        .results()
        .forEach(cut -> hidden.set(startOfSecret(text, cut.start()), cut.start()));
    StringBuilder clean = new StringBuilder();
    int at = 0;
    for (int start = hidden.nextSetBit(0); start >= 0; start = hidden.nextSetBit(at)) {
      clean.append(text, at, start).append(MASK);
      at = hidden.nextClearBit(start);
    }
    return clean.append(text, at, text.length()).toString();
  }

  /** The start of the text on one line. It is redacted before it is cut, or half a secret stays. */
  public String excerpt(String text, int longest) {
    String line = SPACE.matcher(redact(text)).replaceAll(" ").strip();
    return line.length() > longest ? line.substring(0, longest) + "..." : line;
  }

  /** Whether the text holds a known secret. A mere shape is none: a page token can be a JWT. */
  public boolean reveals(String text) {
    return matchers(text).anyMatch(Matcher::find);
  }

  /** The same, for a secret that is {@linkplain #isDistinctive distinctive}. */
  public boolean quotes(String text) {
    return matchers(text).flatMap(Matcher::results).anyMatch(match -> isDistinctive(match.group()));
  }

  /** A failure that is safe to show: the same story and stack, without the secrets. */
  public ConnectException failure(Throwable cause) {
    ConnectException failure = new ConnectException(describe(cause));
    failure.setStackTrace(cause.getStackTrace());
    return failure;
  }

  /** The messages of an exception and its causes, each once, without the secrets. */
  public String describe(Throwable failure) {
    StringBuilder story = new StringBuilder();
    for (Throwable link = failure; link != null; link = link.getCause()) {
      String message = requireNonNullElse(link.getMessage(), link.getClass().getSimpleName());
      if (story.indexOf(message) < 0) {
        story.append(story.isEmpty() ? "" : ": ").append(message);
      }
    }
    return redact(story.toString());
  }

  private Stream<Matcher> matchers(String text) {
    if (byAnchor.isEmpty()) {
      return Stream.empty();
    }
    Set<Spelling> candidates = new HashSet<>(byAnchor.getOrDefault("", List.of()));
    int run = 0;
    for (int end = 1; end <= text.length(); end++) {
      run = Spelling.isNeverEscaped(text.charAt(end - 1)) ? run + 1 : 0;
      if (run >= Spelling.ANCHOR_LENGTH) {
        String anchor = text.substring(end - Spelling.ANCHOR_LENGTH, end);
        candidates.addAll(byAnchor.getOrDefault(anchor, List.of()));
      }
    }
    return candidates.stream().map(spelling -> spelling.matcher(text));
  }

  /** Where the beginning of a secret stands that is cut off at {@code end}; else {@code end}. */
  private int startOfSecret(String text, int end) {
    for (int start = Math.max(0, end - LONGEST_CUT); start <= end - SHORTEST_DISTINCTIVE; start++) {
      String piece = text.substring(start, end);
      if (requireNonNullElse(holdersByText.ceilingKey(piece), "").startsWith(piece)) {
        return start;
      }
    }
    return end;
  }

  private void add(Spelling spelling) {
    holdersByText.merge(spelling.text(), 1, Integer::sum);
    byAnchor.merge(
        spelling.anchor(),
        List.of(spelling),
        (known, added) -> Stream.concat(known.stream(), added.stream()).toList());
  }

  private void remove(Spelling spelling) {
    holdersByText.computeIfPresent(
        spelling.text(), (text, holders) -> holders == 1 ? null : holders - 1);
    byAnchor.computeIfPresent(
        spelling.anchor(),
        (anchor, known) -> {
          List<Spelling> rest = new ArrayList<>(known);
          rest.remove(spelling);
          return rest.isEmpty() ? null : rest;
        });
  }
}
