package io.millrace.common.sql.postgres;

import static io.millrace.common.sql.type.ColumnType.checked;
import static io.millrace.common.sql.type.ColumnType.comparable;
import static io.millrace.common.sql.type.ColumnType.opaque;
import static io.millrace.common.sql.type.Exact.blankAsNull;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.common.sql.type.ColumnMapping;
import io.millrace.common.sql.type.ColumnType;
import io.millrace.common.sql.type.Exact;
import io.millrace.common.value.JsonReader;
import io.millrace.common.value.Numbers;
import io.millrace.common.value.Values;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HexFormat;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The column mappings of PostgreSQL. Each gives a value that {@link #literal} can spell. */
final class PostgresTypes {
  // A type modifier counts the four bytes of a value's header; it is -1 where there is none.
  private static final int HEADER = 4;
  private static final int MOST_WHOLE_DIGITS = 131_072;
  private static final int MOST_PLACES = 16_383;
  private static final Pattern ESCAPED_NUL = Pattern.compile("(?<!\\\\)(\\\\\\\\)*+\\\\u0000");
  private static final Pattern ZONED_TIME = Pattern.compile("(.*?)(Z|[+-][\\d:]+)");
  private static final String NO_NUL = "PostgreSQL cannot store the character U+0000";

  private PostgresTypes() {}

  /** {@code type} is a {@code typname}, and {@code modifier} an {@code atttypmod}. */
  static ColumnType of(String name, String type, int modifier) {
    int digits = modifier < 0 ? Exact.MICROSECONDS : modifier;
    int length = modifier < 0 ? Exact.ANY_LENGTH : modifier - HEADER;
    return switch (type) {
      case "text", "varchar" -> comparable(name, value -> text(value, length));
      case "bpchar" -> checked(name, value -> text(value, length));
      case "name" -> checked(name, value -> Exact.fitting(text(value, length), 63));
      case "char" -> checked(name, value -> Exact.fitting(text(value, length), 1));
      case "bit", "varbit" ->
          opaque(name, value -> text(value, modifier < 0 ? Exact.ANY_LENGTH : modifier));
      case "json" -> checked(name, Exact::json);
      case "jsonb" -> checked(name, PostgresTypes::jsonb);
      case "bytea" -> comparable(name, Values::bytes);
      case "int2" ->
          comparable(name, blankAsNull(value -> (short) Exact.integer(value, Short.SIZE)));
      case "int4" ->
          comparable(name, blankAsNull(value -> (int) Exact.integer(value, Integer.SIZE)));
      case "int8" -> comparable(name, blankAsNull(value -> Exact.integer(value, Long.SIZE)));
      case "numeric" -> comparable(name, blankAsNull(value -> numeric(value, modifier)));
      case "money" -> opaque(name, blankAsNull(value -> Numbers.text(Exact.decimal(value, 19, 2))));
      case "float4" -> checked(name, blankAsNull(Exact::float32));
      case "float8" -> checked(name, blankAsNull(Exact::float64));
      case "bool" -> comparable(name, blankAsNull(Exact::flag));
      case "uuid" -> comparable(name, blankAsNull(Exact::uuid));
      case "date" -> comparable(name, orInfinity(Exact::date));
      case "time" -> comparable(name, blankAsNull(value -> time(value, digits)));
      case "timetz" -> opaque(name, blankAsNull(value -> zonedTime(value, digits)));
      case "timestamp" -> comparable(name, orInfinity(value -> Exact.utc(value, digits)));
      case "timestamptz" ->
          comparable(name, orInfinity(value -> Exact.utc(value, digits).atOffset(ZoneOffset.UTC)));
      case "interval" ->
          opaque(name, blankAsNull(value -> PostgresIntervals.literal(value, modifier)));
      case "inet", "cidr", "macaddr" ->
          opaque(name, blankAsNull(value -> text(value, Exact.ANY_LENGTH)));
      default -> opaque(name, value -> text(value, Exact.ANY_LENGTH));
    };
  }

  /** {@code element} has the name of the array's type, and the mapping of its elements. */
  static ColumnType arrayOf(ColumnType element) {
    return opaque(element.name(), blankAsNull(value -> array(element, listIn(value))));
  }

  /** The text that the input function of the value's type reads. */
  static String literal(Object bound) {
    return bound instanceof byte[] raw ? "\\x" + HexFormat.of().formatHex(raw) : bound.toString();
  }

  /** A list also comes as JSON text: from a database without arrays, or with several dimensions. */
  private static Object listIn(Object value) {
    try {
      return value instanceof String text && text.startsWith("[")
          ? requireNonNull(JsonReader.AS_WRITTEN.read(text.getBytes(UTF_8)))
          : value;
    } catch (IOException notJson) {
      return value;
    }
  }

  private static String array(ColumnType element, Object value) {
    if (!(value instanceof Collection<?> items)) {
      throw new IllegalArgumentException(Values.describe(value) + " is not a list");
    }
    StringJoiner literal = new StringJoiner(",", "{", "}");
    for (Object item : items) {
      if (item instanceof Collection && !element.name().startsWith("json")) {
        literal.add(array(element, item));
        continue;
      }
      Object bound = item == null ? null : element.mapping().bind(item);
      literal.add(
          bound == null
              ? "NULL"
              : '"' + literal(bound).replace("\\", "\\\\").replace("\"", "\\\"") + '"');
    }
    return literal.toString();
  }

  private static ColumnMapping orInfinity(ColumnMapping finite) {
    return blankAsNull(
        value ->
            value.equals("infinity") || value.equals("-infinity") ? value : finite.bind(value));
  }

  private static Object numeric(Object value, int modifier) {
    if (Exact.isNotFinite(value)) {
      return value.toString();
    }
    if (modifier < 0) {
      return Exact.decimal(value, MOST_WHOLE_DIGITS + MOST_PLACES, MOST_PLACES);
    }
    // The scale is a signed number of 11 bits.
    return Exact.decimal(value, (modifier - HEADER) >> 16, (modifier - HEADER) << 21 >> 21);
  }

  private static Object time(Object value, int digits) {
    return value.equals("24:00:00") ? value : Exact.time(value, digits);
  }

  private static String zonedTime(Object value, int digits) {
    Matcher parts = ZONED_TIME.matcher(Values.text(value).strip());
    return parts.matches()
        ? time(parts.group(1), digits) + parts.group(2)
        : time(value, digits) + "Z";
  }

  private static String jsonb(Object value) {
    String json = Exact.json(value);
    if (json.contains("\\u0000") && ESCAPED_NUL.matcher(json).find()) {
      throw new IllegalArgumentException(NO_NUL);
    }
    return json;
  }

  private static String text(Object value, int maxLength) {
    String text = Exact.text(value, maxLength);
    if (text.indexOf(0) >= 0) {
      throw new IllegalArgumentException(NO_NUL);
    }
    return text;
  }
}
