package io.millrace.common.sql;

import io.millrace.common.value.Numbers;
import io.millrace.common.value.Values;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HexFormat;
import java.util.StringJoiner;
import java.util.function.Function;

/** The column mappings of PostgreSQL. Each gives the text that the type's input function reads. */
final class PostgresTypes {
  // A type modifier counts the four bytes of a value's header; it is -1 where there is none.
  private static final int HEADER = 4;
  private static final int MICROSECONDS = 6;

  private PostgresTypes() {}

  static String nameFor(ValueKind kind) {
    return switch (kind) {
      case BOOLEAN -> "boolean";
      case INT16 -> "smallint";
      case INT32 -> "integer";
      case INT64 -> "bigint";
      case FLOAT32 -> "real";
      case FLOAT64 -> "double precision";
      case DECIMAL, NUMBER -> "numeric";
      case TEXT -> "text";
      case BYTES -> "bytea";
      case DATE -> "date";
      case TIME -> "time";
      case TIMESTAMP -> "timestamptz";
      case JSON -> "jsonb";
    };
  }

  /** {@code type} is a {@code typname}, and {@code modifier} an {@code atttypmod}. */
  static ColumnMapping mapping(String type, int modifier) {
    int digits = modifier < 0 ? MICROSECONDS : modifier;
    return switch (type) {
      case "varchar", "bpchar" ->
          value -> text(value, modifier < 0 ? Exact.ANY_LENGTH : modifier - HEADER);
      case "json", "jsonb" -> Exact::json;
      case "bytea" -> value -> "\\x" + HexFormat.of().formatHex(Values.bytes(value));
      case "int2" -> typed(value -> Exact.integer(value, Short.SIZE));
      case "int4" -> typed(value -> Exact.integer(value, Integer.SIZE));
      case "int8" -> typed(value -> Exact.integer(value, Long.SIZE));
      case "numeric" -> typed(value -> numeric(value, modifier));
      case "float4" -> typed(Exact::float32);
      case "float8" -> typed(Exact::float64);
      case "bool" -> typed(Exact::flag);
      case "date" -> typed(Exact::date);
      case "time" -> typed(value -> Exact.time(value, digits));
      case "timestamptz" -> typed(value -> Exact.timestamp(value, digits));
      case "timestamp" ->
          typed(
              value ->
                  Exact.timestamp(value, digits)
                      .withOffsetSameInstant(ZoneOffset.UTC)
                      .toLocalDateTime());
      case "uuid", "inet", "cidr", "interval" -> typed(value -> text(value, Exact.ANY_LENGTH));
      default -> value -> text(value, Exact.ANY_LENGTH);
    };
  }

  static ColumnMapping arrayOf(ColumnMapping element) {
    return value -> {
      if (!(value instanceof Collection<?> items)) {
        throw new IllegalArgumentException(Values.describe(value) + " is not a list");
      }
      StringJoiner literal = new StringJoiner(",", "{", "}");
      for (Object item : items) {
        Object bound = item == null ? null : element.bind(item);
        literal.add(
            bound == null
                ? "NULL"
                : '"' + bound.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"');
      }
      return literal.toString();
    };
  }

  private static ColumnMapping typed(Function<Object, Object> conversion) {
    return Exact.blankAsNull(value -> conversion.apply(value).toString());
  }

  private static Object numeric(Object value, int modifier) {
    if (modifier < 0) {
      return value instanceof Number ? value : Numbers.decimal(value);
    }
    // The scale is a signed number of 11 bits.
    return Exact.decimal(value, (modifier - HEADER) >> 16, (modifier - HEADER) << 21 >> 21);
  }

  private static String text(Object value, int maxLength) {
    String text = Exact.text(value, maxLength);
    if (text.indexOf(0) >= 0) {
      throw new IllegalArgumentException("PostgreSQL cannot store the character U+0000");
    }
    return text;
  }
}
