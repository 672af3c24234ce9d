package io.millrace.common.sql.sqlite;

import io.millrace.common.sql.Browser;
import io.millrace.common.sql.Relation;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.TableName;
import io.millrace.common.sql.type.Reading;
import io.millrace.common.sql.type.ResultColumn;
import io.millrace.common.sql.type.SqlTimes;
import io.millrace.common.sql.type.ValueKind;
import io.millrace.common.value.Values;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/**
 * Reads from SQLite. Any column may hold anything, so a value that does not suit the declared type
 * goes under the schema of its own storage class.
 */
final class SqliteBrowser extends Browser {
  private static final String RELATIONS =
      """
      SELECT schema, name, true, iif(type = 'view', 'VIEW', 'TABLE') FROM pragma_table_list
      WHERE schema = 'main' AND type <> 'shadow' AND name NOT LIKE 'sqlite!_%' ESCAPE '!'
      """;

  SqliteBrowser(Session session) {
    super(session);
  }

  @Override
  public void begin() {}

  @Override
  public List<Relation> relations() throws SQLException {
    return session.query(RELATIONS, Relation::read);
  }

  @Override
  public List<String> primaryKey(TableName table) throws SQLException {
    return new SqliteCatalog(session).primaryKey(table);
  }

  @Override
  public Instant now() {
    return Instant.now();
  }

  @Override
  public ZoneId zone() {
    return ZoneOffset.UTC;
  }

  /** A text column, or one without a type, is judged by its first value. */
  @Override
  public ValueKind cursorKind(String from, String sql, Reading reading) throws SQLException {
    if (reading.kind() != ValueKind.TEXT) {
      return reading.kind();
    }
    String sample =
        "SELECT CASE WHEN typeof(%1$s) IN ('integer', 'real') THEN 'DECIMAL' WHEN %2$s NOTNULL THEN 'TIMESTAMP' ELSE 'TEXT' END FROM %3$s WHERE %1$s NOTNULL LIMIT 1"
            .formatted(sql, moment(sql), from);
    return session.query(sample, row -> ValueKind.valueOf(row.getString(1))).stream()
        .findFirst()
        .orElse(ValueKind.TIMESTAMP);
  }

  /**
   * Times are stored in several spellings, or as seconds or milliseconds, which do not sort alike.
   */
  @Override
  public String moment(String sql) {
    return "strftime('%Y-%m-%d %H:%M:%f000', iif(typeof(@) = 'integer' AND @ > 1e11, @ / 1e3, @), 'auto')"
        .replace("@", sql);
  }

  @Override
  public boolean keepsZones() {
    return false;
  }

  /** A column without a type converts nothing. */
  @Override
  public Object operand(Object value) {
    return value;
  }

  /** A declared precision means nothing here. */
  @Override
  protected ResultColumn column(ResultSetMetaData result, int column) throws SQLException {
    return new ResultColumn(
        result.getColumnLabel(column),
        reading(result, column),
        result.isNullable(column) != ResultSetMetaData.columnNoNulls,
        false,
        0);
  }

  @Override
  protected Reading reading(ResultSetMetaData result, int column) throws SQLException {
    String type = result.getColumnTypeName(column);
    // The driver also calls a column without a type NUMERIC.
    ValueKind kind =
        type.equals("NUMERIC") && result.getPrecision(column) == 0
            ? ValueKind.NUMBER
            : SqliteTypes.kindOf(type);
    Schema schema = Reading.schemaOf(kind == ValueKind.NUMBER ? ValueKind.TEXT : kind);
    return new Reading(schema, Reading.COLUMN, SqliteBrowser::cell, cell -> value(kind, cell));
  }

  private static @Nullable Object cell(ResultSet row, int column) throws SQLException {
    Object cell = row.getObject(column);
    return cell instanceof Integer small ? Long.valueOf(small) : cell;
  }

  private static Object value(ValueKind declared, Object cell) {
    ValueKind stored = storageClass(cell);
    if (declared == stored) {
      return cell;
    }
    if (declared == ValueKind.BOOLEAN && (cell.equals(0L) || cell.equals(1L))) {
      return cell.equals(1L);
    }
    if (declared == ValueKind.DECIMAL && cell instanceof Number) {
      return Values.text(cell);
    }
    Object text = cell instanceof String given ? text(declared, given) : null;
    return text != null ? text : new SchemaAndValue(Reading.schemaOf(stored), cell);
  }

  private static @Nullable Object text(ValueKind declared, String text) {
    return switch (declared) {
      case DATE, TIME, JSON -> text;
      // SQLite's own functions take a time without an offset to be in UTC.
      case TIMESTAMP ->
          text.matches(".{10} \\d\\d:\\d\\d:[\\d.]+") ? SqlTimes.timestamp(text, "Z") : text;
      default -> null;
    };
  }

  private static ValueKind storageClass(Object cell) {
    if (cell instanceof Number) {
      return cell instanceof Long ? ValueKind.INT64 : ValueKind.FLOAT64;
    }
    return cell instanceof String ? ValueKind.TEXT : ValueKind.BYTES;
  }
}
