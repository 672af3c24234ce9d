package io.millrace.sink.change;

import io.millrace.common.value.Members;
import io.millrace.common.value.Numbers;
import io.millrace.common.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Plain values as {@link Values#plain} gives them, with Debezium's logical types read as well. */
final class LogicalValues {
  private static final String DEBEZIUM = "io.debezium.";
  // What Debezium sends for PostgreSQL's infinite timestamps, in whatever unit.
  private static final long INFINITY = 9_223_372_036_825_200_000L;
  private static final long MINUS_INFINITY = -9_223_372_036_832_400_000L;

  private LogicalValues() {}

  static @Nullable Object plain(@Nullable Schema given, @Nullable Object value) {
    Schema schema = value instanceof Struct struct ? struct.schema() : given;
    if (schema == null || value == null) {
      return value;
    }
    String name = schema.name();
    Object logical = name != null && name.startsWith(DEBEZIUM) ? debezium(schema, value) : null;
    if (logical != null) {
      return logical;
    }
    if (value instanceof Struct struct) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>(2 * schema.fields().size());
      for (Field field : schema.fields()) {
        fields.put(field.name(), plain(field.schema(), Members.get(struct, field)));
      }
      return fields;
    }
    if (value instanceof List<?> items) {
      List<@Nullable Object> copy = new ArrayList<>(items.size());
      items.forEach(item -> copy.add(plain(schema.valueSchema(), item)));
      return copy;
    }
    return Values.plain(schema, value);
  }

  private static @Nullable Object debezium(Schema schema, Object value) {
    try {
      return switch (schema.name().substring(DEBEZIUM.length())) {
        case "time.Date" -> LocalDate.ofEpochDay(Numbers.whole(value)).toString();
        case "time.IsoDate", "time.IsoTime" -> Values.text(value).replace("Z", "");
        case "time.Time" -> time(value, ChronoUnit.MILLIS);
        case "time.MicroTime" -> time(value, ChronoUnit.MICROS);
        case "time.NanoTime" -> time(value, ChronoUnit.NANOS);
        case "time.Timestamp" -> timestamp(value, ChronoUnit.MILLIS);
        case "time.MicroTimestamp" -> timestamp(value, ChronoUnit.MICROS);
        case "time.NanoTimestamp" -> timestamp(value, ChronoUnit.NANOS);
        case "time.MicroDuration" ->
            Duration.of(Numbers.whole(value), ChronoUnit.MICROS).toString();
        case "data.VariableScaleDecimal" -> decimal(value);
        case "data.Bits" -> bits(schema, Values.bytes(value));
        default -> null;
      };
    } catch (DateTimeException | ArithmeticException e) {
      throw new IllegalArgumentException(
          Values.describe(value) + " is not a valid " + schema.name(), e);
    }
  }

  /** MySQL's times may be negative, or longer than a day. */
  private static String time(Object value, ChronoUnit unit) {
    Duration time = Duration.of(Numbers.whole(value), unit);
    long hours = time.abs().toHours();
    LocalTime rest = LocalTime.MIDNIGHT.plus(time.abs().minusHours(hours));
    return (time.isNegative() ? "-" : "")
        + (hours < 10 ? "0" : "")
        + hours
        + DateTimeFormatter.ISO_LOCAL_TIME.format(rest).substring(2);
  }

  private static String timestamp(Object value, ChronoUnit unit) {
    long count = Numbers.whole(value);
    if (count == INFINITY || count == MINUS_INFINITY) {
      return count > 0 ? "infinity" : "-infinity";
    }
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
        Instant.EPOCH.plus(count, unit).atOffset(ZoneOffset.UTC));
  }

  private static @Nullable BigDecimal decimal(Object value) {
    return value instanceof Struct parts
        ? new BigDecimal(new BigInteger(parts.getBytes("value")), parts.getInt32("scale"))
        : null;
  }

  /** The digits of a bit string, which comes with its lowest byte first. */
  private static String bits(Schema schema, byte[] bytes) {
    BitSet bits = BitSet.valueOf(bytes);
    String declared = schema.parameters() == null ? null : schema.parameters().get("length");
    // A column of varying length declares the greatest integer.
    int length = declared == null ? Integer.MAX_VALUE : Integer.parseInt(declared);
    StringBuilder digits = new StringBuilder();
    for (int i = (length == Integer.MAX_VALUE ? bits.length() : length) - 1; i >= 0; i--) {
      digits.append(bits.get(i) ? '1' : '0');
    }
    return digits.toString();
  }
}
