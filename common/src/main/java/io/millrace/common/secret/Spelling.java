package io.millrace.common.secret;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One form of a secret, which matches however each of its characters is escaped. */
final class Spelling {
  static final int ANCHOR_LENGTH = 4;

  private static final Map<Integer, String> NAMED_ESCAPES =
      Map.of(
          (int) ' ', "\\+",
          (int) '\n', "\\\\{1,2}n",
          (int) '\r', "\\\\{1,2}r",
          (int) '\t', "\\\\{1,2}t",
          (int) '&', "&amp;",
          (int) '<', "&lt;",
          (int) '>', "&gt;",
          (int) '"', "&quot;",
          (int) '\'', "&apos;");

  private final String text;
  private volatile @Nullable Pattern pattern;

  private Spelling(String text) {
    this.text = text;
  }

  static List<Spelling> allOf(String given) {
    // Read from a file, it may end in a line break that a request does not carry.
    String secret = given.strip();
    // A cookie, say, is set in its encoded form and may be quoted in the plain one.
    return Stream.of(secret, decoded(secret))
        .distinct()
        .filter(form -> !form.isBlank())
        .flatMap(form -> encodings(form).stream())
        .distinct()
        .map(Spelling::new)
        .toList();
  }

  /** The secret as it is, in hexadecimal, and in Base64 alone or inside longer data. */
  private static Set<String> encodings(String secret) {
    byte[] bytes = secret.getBytes(UTF_8);
    Set<String> forms = new HashSet<>();
    forms.add(HexFormat.of().formatHex(bytes));
    forms.add(HexFormat.of().withUpperCase().formatHex(bytes));
    for (Base64.Encoder encoder : List.of(Base64.getEncoder(), Base64.getUrlEncoder())) {
      // Base64 works in groups of three bytes, and the secret may begin anywhere in a group.
      for (int skipped = 0; skipped < Math.min(3, bytes.length); skipped++) {
        int end = bytes.length - (bytes.length - skipped) % 3;
        forms.add(encoder.encodeToString(Arrays.copyOfRange(bytes, skipped, end)));
      }
    }

    forms.removeIf(form -> !Redactor.isDistinctive(form));
    forms.add(secret);
    forms.add(Base64.getEncoder().withoutPadding().encodeToString(bytes));
    forms.add(Base64.getUrlEncoder().withoutPadding().encodeToString(bytes));
    return forms;
  }

  static boolean isNeverEscaped(int character) {
    return character < 128 && Character.isLetterOrDigit(character);
  }

  /**
   * A few characters that every match holds as they are; empty where there are none. They come from
   * the end, as the tokens of one API begin alike.
   */
  String anchor() {
    int run = 0;
    for (int i = text.length() - 1; i >= 0; i--) {
      run = isNeverEscaped(text.charAt(i)) ? run + 1 : 0;
      if (run == ANCHOR_LENGTH) {
        return text.substring(i, i + ANCHOR_LENGTH);
      }
    }
    return "";
  }

  String text() {
    return text;
  }

  Matcher matcher(String subject) {
    Pattern compiled = pattern;
    if (compiled == null) {
      compiled = Pattern.compile(text.codePoints().mapToObj(Spelling::escapes).collect(joining()));
      pattern = compiled;
    }
    return compiled.matcher(subject);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Spelling spelling && text.equals(spelling.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  private static String decoded(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return text;
    }
  }

  // Servers differ in which characters they escape, so each may be spelled in any way.
  private static String escapes(int codePoint) {
    String plain = Character.toString(codePoint);
    if (isNeverEscaped(codePoint)) {
      return plain;
    }
    // JSON may stand in JSON, and a URL in a URL.
    StringJoiner escapes =
        new StringJoiner("|", "(?:(?i:", ")|\\\\{0,3}" + Pattern.quote(plain) + ")");
    escapes.add(HexFormat.of().withPrefix("%(?:25)?").formatHex(plain.getBytes(UTF_8)));
    escapes.add(
        plain.chars().mapToObj(unit -> String.format("\\\\{1,2}u%04x", unit)).collect(joining()));
    escapes.add("&#0*" + codePoint + ";|&#x0*" + Integer.toHexString(codePoint) + ";");
    Optional.ofNullable(NAMED_ESCAPES.get(codePoint)).ifPresent(escapes::add);
    return escapes.toString();
  }
}
