package io.millrace.common.secret;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;

/** Removes known secrets from text: plain, percent-encoded, JSON-escaped or in Base64. */
public final class Redactor {
  public static final Redactor NONE = new Redactor(List.of());

  private static final String MASK = "[redacted]";

  private final List<Pattern> patterns;

  private Redactor(List<Pattern> patterns) {
    this.patterns = patterns;
  }

  public static Redactor of(Collection<String> secrets) {
    return new Redactor(
        secrets.stream()
            .filter(secret -> !secret.isBlank())
            .flatMap(
                secret ->
                    Stream.of(
                        secret,
                        Base64.getEncoder()
                            .withoutPadding()
                            .encodeToString(secret.getBytes(UTF_8))))
            .distinct()
            // Longest first, so that a secret inside another does not leave the rest of it
            // standing.
            .sorted(Comparator.comparingInt(String::length).reversed())
            .map(Redactor::anySpelling)
            .toList());
  }

  public String redact(String text) {
    String clean = text;
    for (Pattern pattern : patterns) {
      clean = pattern.matcher(clean).replaceAll(MASK);
    }
    return clean;
  }

  public boolean reveals(String text) {
    return patterns.stream().anyMatch(pattern -> pattern.matcher(text).find());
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

  // Servers differ in which characters they escape, so each may be spelled in any way.
  private static Pattern anySpelling(String secret) {
    return Pattern.compile(secret.codePoints().mapToObj(Redactor::spellings).collect(joining()));
  }

  private static String spellings(int codePoint) {
    String plain = Character.toString(codePoint);
    if (codePoint < 128 && Character.isLetterOrDigit(codePoint)) {
      return plain;
    }
    String percent = HexFormat.of().withPrefix("%(?:25)?").formatHex(plain.getBytes(UTF_8));
    String unicode =
        plain.chars().mapToObj(unit -> String.format("\\\\u%04x", unit)).collect(joining());
    String space = codePoint == ' ' ? "|\\+" : "";
    return "(?:(?i:" + percent + "|" + unicode + ")|\\\\?" + Pattern.quote(plain) + space + ")";
  }
}
