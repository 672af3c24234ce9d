package io.millrace.common.sql.sqlite;

import io.millrace.common.sql.type.ColumnMapping;
import io.millrace.common.sql.type.ColumnType;
import io.millrace.common.sql.type.Exact;
import io.millrace.common.sql.type.ValueKind;
import io.millrace.common.value.Numbers;
import io.millrace.common.value.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The column mappings of SQLite. It stores anything in any column, after converting it by the words
 * in the declared type; the order here follows those rules. Dates and times are ISO text.
 */
final class SqliteTypes {
  private static final List<Map.Entry<Pattern, ValueKind>> KINDS =
      List.of(
          words("INT", ValueKind.INT64),
          words("CHAR|CLOB|TEXT", ValueKind.TEXT),
          words("BLOB", ValueKind.BYTES),
          words("REAL|FLOA|DOUB", ValueKind.FLOAT64),
          words("BOOL", ValueKind.BOOLEAN),
          words("TIMESTAMP|DATETIME", ValueKind.TIMESTAMP),
          words("DATE", ValueKind.DATE),
          words("TIME", ValueKind.TIME),
          words("JSON", ValueKind.JSON),
          words("NUM|DEC", ValueKind.DECIMAL));

  private SqliteTypes() {}

  static ColumnType of(String declared) {
    // Any other column may hold 1 and 1.0, which are one key.
    return Pattern.compile("(?i)INT|CHAR|CLOB|TEXT").matcher(declared).find()
        ? ColumnType.comparable(declared, mapping(declared))
        : ColumnType.checked(declared, mapping(declared));
  }

  /** {@code NUMBER} is a column that keeps each value as it is, or whose type is unknown. */
  static ValueKind kindOf(String declared) {
    return KINDS.stream()
        .filter(kind -> kind.getKey().matcher(declared).find())
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(ValueKind.NUMBER);
  }

  private static Map.Entry<Pattern, ValueKind> words(String words, ValueKind kind) {
    return Map.entry(Pattern.compile(words, Pattern.CASE_INSENSITIVE), kind);
  }

  private static ColumnMapping mapping(String declared) {
    return switch (kindOf(declared)) {
      case INT64 -> Exact.blankAsNull(value -> Exact.integer(value, Long.SIZE));
      case TEXT -> value -> Exact.text(value, Exact.ANY_LENGTH);
      case BYTES -> Values::bytes;
      case FLOAT64 -> Exact.blankAsNull(SqliteTypes::real);
      case BOOLEAN -> Exact.blankAsNull(value -> Exact.flag(value) ? 1 : 0);
      case TIMESTAMP ->
          Exact.blankAsNull(
              value -> Exact.utc(value, Exact.NANOSECONDS).toInstant(ZoneOffset.UTC).toString());
      case DATE -> Exact.blankAsNull(value -> Exact.date(value).toString());
      case TIME ->
          Exact.blankAsNull(
              value ->
                  DateTimeFormatter.ISO_LOCAL_TIME.format(Exact.time(value, Exact.NANOSECONDS)));
      case JSON -> Exact::json;
      case DECIMAL -> Exact.blankAsNull(SqliteTypes::numeric);
      default -> declared.matches("(?i)(ANY)?") ? SqliteTypes::asItIs : SqliteTypes::unknown;
    };
  }

  static Object nearest(BigDecimal number) {
    if (BigDecimal.valueOf(number.longValue()).compareTo(number) == 0) {
      return number.longValue();
    }
    return number.doubleValue();
  }

  private static Object asItIs(Object value) {
    if (value instanceof byte[] || value instanceof ByteBuffer) {
      return Values.bytes(value);
    }
    if (value instanceof Double || value instanceof Float) {
      return real(value);
    }
    if (value instanceof Boolean || (value instanceof Number && !(value instanceof BigDecimal))) {
      return Exact.integer(value, Long.SIZE);
    }
    return Exact.text(value, Exact.ANY_LENGTH);
  }

  private static double real(Object value) {
    double number = Exact.float64(value);
    if (Double.isNaN(number)) {
      throw new IllegalArgumentException("SQLite would store NaN as null");
    }
    return number;
  }

  private static Object numeric(Object value) {
    if (Numbers.decimal(value).stripTrailingZeros().scale() <= 0) {
      return Numbers.whole(value);
    }
    return real(value);
  }

  // Under a type that SQLite does not know, such as UUID or STRING, the text 007 would become 7.
  private static Object unknown(Object value) {
    Object bound = asItIs(value);
    if (bound instanceof String text
        && text.matches("\\s*[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?\\s*")
        && !text.matches("0|-?[1-9]\\d{0,17}")) {
      throw new IllegalArgumentException(
          "SQLite would turn "
              + Values.describe(value)
              + " into another number; declare the column as TEXT");
    }
    return bound;
  }
}
