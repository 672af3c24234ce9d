package io.millrace.common.adapter;

import io.millrace.common.config.Durations;
import io.millrace.common.config.Node;
import io.millrace.common.expression.Expression;
import io.millrace.common.value.IsoTimes;
import io.millrace.common.value.Numbers;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.Function;

/**
 * The field by which an endpoint is read incrementally. Its values are compared as numbers: seconds
 * since 1970 for a time, whatever its spelling or zone.
 */
public record Cursor(
    Expression field,
    CursorFormat format,
    CursorFormat requestFormat,
    Order order,
    boolean inclusive,
    BigDecimal lookback) {
  private static final Duration DEFAULT_LOOKBACK = Duration.ofMinutes(1);

  /** The order in which the API lists records, by this field. */
  public enum Order {
    ASCENDING,
    DESCENDING,
    NONE
  }

  static Cursor parse(Node node) {
    node.allow("field", "format", "request_format", "timezone", "order", "inclusive", "lookback");
    ZoneId zone = node.get("timezone").optional(name -> name.as(ZoneId::of)).orElse(ZoneOffset.UTC);
    Function<Node, CursorFormat> formats = name -> name.as(text -> CursorFormat.named(text, zone));
    CursorFormat format =
        node.get("format").optional(formats).orElseGet(() -> CursorFormat.named("iso8601", zone));
    CursorFormat requestFormat = node.get("request_format").optional(formats).orElse(format);
    if (format.isTime() != requestFormat.isTime()) {
      throw node.get("request_format").error("a number and a time do not convert into each other");
    }
    return new Cursor(
        Read.jq(node.get("field"), Read.RECORD_VARIABLES),
        format,
        requestFormat,
        node.get("order").optional(order -> order.choice(Order.class)).orElse(Order.NONE),
        node.get("inclusive").flag(true),
        lookback(node.get("lookback"), format));
  }

  private static BigDecimal lookback(Node node, CursorFormat format) {
    if (format.isTime()) {
      return BigDecimal.valueOf(
          node.optional(text -> text.as(Durations::parse)).orElse(DEFAULT_LOOKBACK).toMillis(), 3);
    }
    long count = node.optional(Node::number).orElse(0L);
    if (count < 0) {
      throw node.error("cannot be negative");
    }
    return BigDecimal.valueOf(count);
  }

  /** The {@code $from} that takes in {@code lowest}: never above it, and below it if exclusive. */
  public Object from(BigDecimal lowest) {
    return requestFormat.write(inclusive ? lowest : lowest.subtract(BigDecimal.valueOf(1, 9)));
  }

  /** Reads what a person or an offset gives: a number or, for a time, an instant, date or age. */
  public BigDecimal parse(String text) {
    if (!format.isTime()) {
      return Numbers.decimal(text);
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
