package io.millrace.common.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.config.Durations;
import io.millrace.common.config.Node;
import io.millrace.common.expression.Template;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a sender signs a webhook: an HMAC over the body's bytes, with some text around them.
 *
 * @param escapes the percent escapes that the sender decodes in {@code $url}, with their characters
 */
public record Signature(
    Part part,
    Algorithm algorithm,
    Encoding encoding,
    Template beforeBody,
    Template afterBody,
    Optional<Timestamp> timestamp,
    Map<String, String> escapes,
    String secretPrefix,
    Encoding secretEncoding) {
  private static final Set<String> VARIABLES = Set.of("timestamp", "method", "url", "headers");
  private static final Pattern BODY = Pattern.compile("\\{\\{\\s*\\$body\\s*}}");
  private static final Duration DEFAULT_TOLERANCE = Duration.ofMinutes(5);

  /** The hash function of the HMAC. */
  public enum Algorithm {
    SHA1,
    SHA256,
    SHA384,
    SHA512;

    public String javaName() {
      return "Hmac" + name();
    }
  }

  /** How bytes are spelled. */
  public enum Encoding {
    HEX,
    BASE64,
    TEXT;

    /** Throws {@link IllegalArgumentException} for text that is not in this encoding. */
    public byte[] decode(String text) {
      return switch (this) {
        case HEX -> HexFormat.of().parseHex(text);
        case BASE64 -> Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/'));
        case TEXT -> text.getBytes(UTF_8);
      };
    }
  }

  /** What follows a prefix in a header, whose items stand between commas, semicolons or spaces. */
  public record Part(String header, String prefix) {
    private static final String SEPARATORS = ",; ";

    private static Part parse(Node header, Node prefix) {
      return new Part(
          header.as(RequestTemplate::headerName), prefix.optional(Node::text).orElse(""));
    }

    public List<String> valuesIn(String text) {
      List<String> values = new ArrayList<>(1);
      int at = 0;
      while (at < text.length()) {
        boolean matches = text.startsWith(prefix, at);
        int start = matches ? at + prefix.length() : at;
        int end = start;
        while (end < text.length() && SEPARATORS.indexOf(text.charAt(end)) < 0) {
          end++;
        }
        if (matches && end > start) {
          values.add(text.substring(start, end));
        }
        at = end + 1;
      }
      return values;
    }
  }

  /** The signed time of sending, and how far from now it may lie. */
  public record Timestamp(Part part, CursorFormat format, Duration tolerance) {
    private static Timestamp parse(Node signature) {
      Node node = signature.get("timestamp").allow("header", "prefix", "format");
      Node header = (node.get("header").isPresent() ? node : signature).get("header");
      if (!node.get("header").isPresent() && !node.get("prefix").isPresent()) {
        throw node.get("header").error("is required, or a prefix within the signature's header");
      }
      return new Timestamp(
          Part.parse(header, node.get("prefix")),
          CursorFormat.named(
              node.get("format").choiceOr(Format.EPOCH_SECONDS).name().toLowerCase(Locale.ROOT),
              ZoneOffset.UTC),
          signature
              .get("tolerance")
              .optional(text -> text.as(Durations::parse))
              .orElse(DEFAULT_TOLERANCE));
    }

    enum Format {
      EPOCH_SECONDS,
      EPOCH_MILLIS,
      ISO8601
    }
  }

  static Signature parse(Node node) {
    node.allow(
        "header",
        "prefix",
        "algorithm",
        "encoding",
        "content",
        "timestamp",
        "tolerance",
        "url_decodes",
        "secret");
    Part part = Part.parse(node.get("header"), node.get("prefix"));
    Optional<Timestamp> timestamp = node.get("timestamp").optional(time -> Timestamp.parse(node));
    if (timestamp.isEmpty() && node.get("tolerance").isPresent()) {
      throw node.get("tolerance").error("needs a timestamp");
    }
    List<Template> around =
        node.get("content")
            .optional(content -> content.as(Signature::aroundBody))
            .orElse(aroundBody((timestamp.isPresent() ? "{{ $timestamp }}." : "") + "{{ $body }}"));
    Encoding encoding = node.get("encoding").choiceOr(Encoding.HEX);
    if (encoding == Encoding.TEXT) {
      throw node.get("encoding").error("is hex or base64");
    }
    Node secret = node.get("secret").allow("prefix", "encoding");
    Signature signature =
        new Signature(
            part,
            node.get("algorithm").choiceOr(Algorithm.SHA256),
            encoding,
            around.get(0),
            around.get(1),
            timestamp,
            escapes(node.get("url_decodes").optional(Node::text).orElse("")),
            secret.get("prefix").optional(Node::text).orElse(""),
            secret.get("encoding").choiceOr(Encoding.TEXT));
    if (signature.covers("timestamp") != timestamp.isPresent()) {
      throw node.get("content")
          .error(
              timestamp.isPresent()
                  ? "must hold $timestamp, since anyone can change a time that is not signed"
                  : "$timestamp needs the header or prefix of a timestamp");
    }
    return signature;
  }

  public boolean covers(String variable) {
    return beforeBody.uses(variable) || afterBody.uses(variable);
  }

  /** The HMAC's key. The error does not quote the secret. */
  public byte[] key(String secret) {
    try {
      byte[] key =
          secretEncoding.decode(
              secret.startsWith(secretPrefix) ? secret.substring(secretPrefix.length()) : secret);
      if (key.length > 0) {
        return key;
      }
    } catch (IllegalArgumentException quotesTheSecret) {
      // Reported below.
    }
    throw new IllegalArgumentException(
        "holds no key in " + secretEncoding.name().toLowerCase(Locale.ROOT));
  }

  private static List<Template> aroundBody(String content) {
    String[] sides = BODY.split(content, -1);
    if (sides.length != 2) {
      throw new IllegalArgumentException("must hold {{ $body }} once");
    }
    return Stream.of(sides).map(side -> Template.compile(side, VARIABLES)).toList();
  }

  private static Map<String, String> escapes(String characters) {
    return characters
        .chars()
        .distinct()
        .boxed()
        .collect(Collectors.toMap(code -> "%%%02X".formatted(code), Character::toString));
  }
}
