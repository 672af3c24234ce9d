package io.millrace.common.adapter;

import io.millrace.common.config.Durations;
import io.millrace.common.config.Node;
import io.millrace.common.expression.Expression;
import io.millrace.common.value.IsoTimes;
import io.millrace.common.value.Numbers;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.Function;

/**
 * The field by which an endpoint is read incrementally. Its values are compared as numbers: seconds
 * since 1970 for a time, whatever its spelling or zone.
 *
 * @param inclusiveTo whether the API is known to return all records at {@code $to}
 * @param start where reading begins unless the user says otherwise
 * @param unique whether each new record or change has a higher value than all before it
 * @param nullable whether a record may lack a value, which a lower bound would then hide
 */
public record Cursor(
    Expression field,
    CursorFormat format,
    CursorFormat requestFormat,
    Order order,
    boolean inclusive,
    boolean inclusiveTo,
    Optional<String> start,
    BigDecimal lookback,
    Optional<BigDecimal> maxWindow,
    Optional<BigDecimal> retention,
    Optional<Expression> tiebreak,
    boolean unique,
    boolean nullable) {
  /** Less than any two values differ by. */
  public static final BigDecimal INSTANT = BigDecimal.valueOf(1, 9);

  private static final BigDecimal DEFAULT_LOOKBACK = BigDecimal.valueOf(60);

  /** The order in which the API lists records, by this field. */
  public enum Order {
    ASCENDING,
    DESCENDING,
    NONE
  }

  static Cursor parse(Node node) {
    node.allow(
        "field",
        "format",
        "request_format",
        "timezone",
        "order",
        "inclusive",
        "inclusive_to",
        "start",
        "lookback",
        "max_window",
        "retention",
        "tiebreak",
        "unique",
        "nullable");
    ZoneId zone = node.get("timezone").optional(name -> name.as(ZoneId::of)).orElse(ZoneOffset.UTC);
    Function<Node, CursorFormat> formats = name -> name.as(text -> CursorFormat.named(text, zone));
    CursorFormat format =
        node.get("format").optional(formats).orElseGet(() -> CursorFormat.named("iso8601", zone));
    CursorFormat requestFormat = node.get("request_format").optional(formats).orElse(format);
    if (format.isTime() != requestFormat.isTime()) {
      throw node.get("request_format").error("a number and a time do not convert into each other");
    }
    Function<String, Optional<BigDecimal>> span =
        key -> node.get(key).optional(value -> span(value, format));
    Order order = node.get("order").choiceOr(Order.NONE);
    boolean unique = node.get("unique").flag(false);
    if (unique
        && (format.isTime() || order != Order.ASCENDING || span.apply("lookback").isPresent())) {
      throw node.get("unique")
          .error("is for the format number, in ascending order, without a lookback");
    }
    if (!format.isTime()
        && (node.get("max_window").isPresent() || node.get("retention").isPresent())) {
      throw node.error("max_window and retention are for times");
    }
    Cursor cursor =
        new Cursor(
            Names.jq(node.get("field"), Names.RECORD),
            format,
            requestFormat,
            order,
            node.get("inclusive").flag(true),
            node.get("inclusive_to").flag(false),
            node.get("start").optional(Node::text),
            span.apply("lookback").orElse(format.isTime() ? DEFAULT_LOOKBACK : BigDecimal.ZERO),
            span.apply("max_window"),
            span.apply("retention"),
            Names.optionalJq(node.get("tiebreak"), Names.RECORD),
            unique,
            node.get("nullable").flag(true));
    node.get("start").optional(start -> start.as(cursor::parse));
    return cursor;
  }

  private static BigDecimal span(Node node, CursorFormat format) {
    if (format.isTime()) {
      return BigDecimal.valueOf(node.as(Durations::parse).toMillis(), 3);
    }
    if (node.number() < 0) {
      throw node.error("cannot be negative");
    }
    return BigDecimal.valueOf(node.number());
  }

  /** The {@code $from} that takes in {@code lowest}: never above it, and below it if exclusive. */
  public Object from(BigDecimal lowest) {
    return requestFormat.write(inclusive ? lowest : lowest.subtract(INSTANT));
  }

  /** The {@code $to} that takes in all below {@code end}. */
  public Object to(BigDecimal end) {
    BigDecimal last = end.subtract(INSTANT);
    return requestFormat.write(inclusiveTo ? last : requestFormat.above(last));
  }

  /** Reads what a person or an offset gives: a number or, for a time, an instant, date or age. */
  public BigDecimal parse(String text) {
    if (!format.isTime()) {
      return Numbers.bounded(text);
    }
    return CursorFormat.seconds(
        Durations.isDuration(text)
            ? Instant.now().minus(Durations.parse(text))
            : IsoTimes.parse(text, format.zone()).toInstant());
  }

  /** The exact text that {@link #parse} reads back. */
  public String print(BigDecimal value) {
    return format.isTime() ? CursorFormat.instant(value).toString() : Numbers.text(value);
  }
}
