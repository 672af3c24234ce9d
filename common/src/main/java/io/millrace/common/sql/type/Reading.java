package io.millrace.common.sql.type;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableMap;

import io.millrace.common.schema.Schemas;
import io.millrace.common.value.Numbers;
import io.millrace.common.value.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * How one type of column becomes Connect data. Decimals, dates and times are text under a logical
 * name: Connect's own types lose microseconds, have no infinity, and turn into Base64 or a count of
 * days in JSON without a schema.
 *
 * @param selection the SQL that selects such a column, for which {@code %s} stands
 * @param converter takes a cell, which is what {@code fetcher} gives or else the database's text
 */
public record Reading(
    Schema schema, String selection, Fetcher fetcher, UnaryOperator<Object> converter) {
  public static final String COLUMN = "%s";
  private static final Map<ValueKind, Schema> SCHEMAS =
      Stream.of(ValueKind.values()).collect(toUnmodifiableMap(kind -> kind, Reading::build));

  /**
   * Takes a cell out of a result, in a form that can be bound again and compared with its column.
   */
  public interface Fetcher {
    Fetcher TEXT = ResultSet::getString;
    Fetcher BYTES = ResultSet::getBytes;
    Fetcher WHOLE =
        (row, column) -> {
          long number = row.getLong(column);
          return row.wasNull() ? null : number;
        };

    @Nullable Object fetch(ResultSet row, int column) throws SQLException;
  }

  /** Reads the plain column, whose text has the form that SQL gives values of this kind. */
  public static Reading of(ValueKind kind) {
    Fetcher fetcher =
        switch (kind) {
          case INT16, INT32, INT64 -> Fetcher.WHOLE;
          case BYTES -> Fetcher.BYTES;
          default -> Fetcher.TEXT;
        };
    return new Reading(schemaOf(kind), COLUMN, fetcher, converter(kind));
  }

  /** Always optional, and always the same object. */
  public static Schema schemaOf(ValueKind kind) {
    return requireNonNull(SCHEMAS.get(kind));
  }

  /**
   * The value of a cell under {@link #schema}. One that this schema cannot hold comes with another,
   * as a {@link SchemaAndValue}.
   */
  public Object value(Object cell) {
    return converter.apply(cell);
  }

  public ValueKind kind() {
    return ValueKind.of(schema);
  }

  public Reading selecting(String sql) {
    return new Reading(schema, sql, fetcher, converter);
  }

  public Reading fetching(Fetcher other) {
    return new Reading(schema, selection, other, converter);
  }

  public Reading converting(UnaryOperator<Object> other) {
    return new Reading(schema, selection, fetcher, other);
  }

  private static UnaryOperator<Object> converter(ValueKind kind) {
    return switch (kind) {
      case BOOLEAN -> cell -> cell.equals("t") || (!cell.equals("f") && Exact.flag(cell));
      case INT16 -> cell -> (short) Numbers.whole(cell);
      case INT32 -> cell -> (int) Numbers.whole(cell);
      case INT64 -> cell -> cell instanceof Long ? cell : Numbers.whole(cell);
      case FLOAT32 ->
          cell -> cell instanceof Number wide ? wide.floatValue() : Float.valueOf(cell.toString());
      case FLOAT64 -> cell -> cell instanceof Double ? cell : Double.valueOf(cell.toString());
      case DECIMAL, NUMBER -> Values::text;
      case TEXT, BYTES, UUID, DATE, INTERVAL, JSON -> cell -> cell;
      case TIME -> cell -> SqlTimes.time(cell.toString());
      case ZONED_TIME -> cell -> SqlTimes.zonedTime(cell.toString());
      case LOCAL_TIMESTAMP -> cell -> SqlTimes.timestamp(cell.toString(), "");
      case TIMESTAMP -> cell -> SqlTimes.timestamp(cell.toString(), "Z");
    };
  }

  private static Schema build(ValueKind kind) {
    return switch (kind) {
      case BOOLEAN -> Schema.OPTIONAL_BOOLEAN_SCHEMA;
      case INT16 -> Schema.OPTIONAL_INT16_SCHEMA;
      case INT32 -> Schema.OPTIONAL_INT32_SCHEMA;
      case INT64 -> Schema.OPTIONAL_INT64_SCHEMA;
      case FLOAT32 -> Schema.OPTIONAL_FLOAT32_SCHEMA;
      case FLOAT64 -> Schema.OPTIONAL_FLOAT64_SCHEMA;
      case TEXT -> Schema.OPTIONAL_STRING_SCHEMA;
      case BYTES -> Schema.OPTIONAL_BYTES_SCHEMA;
      case DECIMAL, NUMBER -> text(ValueKind.DECIMAL_NAME);
      case UUID -> text("io.debezium.data.Uuid");
      case DATE -> text(ValueKind.DATE_NAME);
      case TIME -> Schemas.TIME;
      case ZONED_TIME -> text("io.debezium.time.ZonedTime");
      case LOCAL_TIMESTAMP -> text(ValueKind.LOCAL_TIMESTAMP_NAME);
      case TIMESTAMP -> Schemas.TIMESTAMP;
      case INTERVAL -> text("io.debezium.time.Interval");
      case JSON -> text("io.debezium.data.Json");
    };
  }

  private static Schema text(String name) {
    return SchemaBuilder.string().name(name).version(1).optional().build();
  }
}
