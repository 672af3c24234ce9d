package io.millrace.converter.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes a name legal in Avro. The result depends on that name alone, so it never changes. */
enum Naming {
  /** {@code a-b} becomes {@code a_x2Db}, and so stays apart from {@code a_b}. */
  ESCAPED,
  /** {@code a-b} becomes {@code a_b}, as with Confluent's {@code scrub.invalid.names}. */
  SCRUBBED;

  private static final Pattern ILLEGAL = Pattern.compile("[^A-Za-z0-9_]");

  String legal(String name) {
    if (name.isEmpty()) {
      return "_";
    }
    String legal =
        this == ESCAPED
            ? ILLEGAL
                .matcher(name)
                .replaceAll(found -> "_x%02X".formatted(found.group().codePointAt(0)))
            : ILLEGAL.matcher(URLEncoder.encode(name, UTF_8)).replaceAll("_");
    if (!Character.isDigit(legal.charAt(0))) {
      return legal;
    }
    return (this == ESCAPED ? "_" : "x") + legal;
  }

  String legalFullName(String name) {
    return Stream.of(name.split("\\.", -1)).map(this::legal).collect(joining("."));
  }
}
