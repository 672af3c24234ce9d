package io.millrace.common.sql.mysql;

import io.millrace.common.sql.Browser;
import io.millrace.common.sql.Relation;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.TableName;
import io.millrace.common.sql.type.Reading;
import io.millrace.common.sql.type.ValueKind;
import io.millrace.common.value.Numbers;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;

/** Reads from MySQL and MariaDB. */
final class MySqlBrowser extends Browser {
  private static final String RELATIONS =
      """
      SELECT table_schema, table_name, BINARY table_schema = BINARY database(), IF(table_type = 'VIEW', 'VIEW', 'TABLE')
      FROM information_schema.tables
      WHERE table_type IN ('BASE TABLE', 'VIEW', 'SYSTEM VERSIONED')
        AND table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')
      """;
  // The driver would parse these, in the worker's zone, and make null of a zero date.
  private static final String AS_TEXT = "CONCAT(%s)";

  // The server sends rows without being asked, so small fetches cost nothing.
  private static final int FETCH_ROWS = 8;

  MySqlBrowser(Session session) {
    super(session);
  }

  @Override
  public void begin() throws SQLException {
    // A zero date that is stored must be fit for comparing.
    session.execute("SET SESSION sql_mode = 'ALLOW_INVALID_DATES'");
    session.execute("START TRANSACTION READ ONLY");
  }

  @Override
  public List<Relation> relations() throws SQLException {
    return session.query(RELATIONS, Relation::read);
  }

  @Override
  public List<String> primaryKey(TableName table) throws SQLException {
    return new MySqlCatalog(session).primaryKey(table);
  }

  @Override
  public void stream(String sql, Object[] parameters, int fetchRows, Session.RowTaker taker)
      throws SQLException {
    super.stream(sql, parameters, FETCH_ROWS, taker);
  }

  @Override
  public Instant now() throws SQLException {
    return session
        .query(
            "SELECT UTC_TIMESTAMP(6)",
            row -> row.getObject(1, LocalDateTime.class).toInstant(ZoneOffset.UTC))
        .get(0);
  }

  @Override
  public ZoneId zone() throws SQLException {
    return session
        .query(
            "SELECT @@global.time_zone, TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', @@global.time_zone))",
            row ->
                ZoneId.getAvailableZoneIds().contains(row.getString(1))
                    ? ZoneId.of(row.getString(1))
                    : ZoneOffset.ofTotalSeconds(row.getInt(2)))
        .get(0);
  }

  /** An ENUM is sorted by its place in the list, and compared as text. */
  @Override
  public String comparable(String sql, Reading reading) {
    return reading.kind() == ValueKind.TEXT && reading.selection().equals(Reading.COLUMN)
        ? AS_TEXT.formatted(sql)
        : sql;
  }

  @Override
  public boolean comparesRows() {
    return false;
  }

  @Override
  protected Reading reading(ResultSetMetaData result, int column) throws SQLException {
    String type = result.getColumnTypeName(column).toUpperCase(Locale.ROOT);
    return switch (type) {
      // BOOLEAN is TINYINT(1), which may hold 5.
      case "BOOLEAN", "TINYINT", "TINYINT UNSIGNED", "SMALLINT", "YEAR" ->
          Reading.of(ValueKind.INT16);
      case "SMALLINT UNSIGNED", "MEDIUMINT", "MEDIUMINT UNSIGNED", "INTEGER" ->
          Reading.of(ValueKind.INT32);
      case "INTEGER UNSIGNED", "BIGINT" -> Reading.of(ValueKind.INT64);
      case "BIGINT UNSIGNED", "DECIMAL", "DECIMAL UNSIGNED" ->
          Reading.of(ValueKind.DECIMAL).fetching(ResultSet::getBigDecimal);
      case "FLOAT", "FLOAT UNSIGNED" -> floating(ValueKind.FLOAT32);
      case "DOUBLE", "DOUBLE UNSIGNED" -> floating(ValueKind.FLOAT64);
      case "BIT" -> bits(result.getPrecision(column));
      case "DATE" -> Reading.of(ValueKind.DATE).selecting(AS_TEXT);
      case "TIME" -> Reading.of(ValueKind.TIME).selecting(AS_TEXT);
      case "DATETIME" -> Reading.of(ValueKind.LOCAL_TIMESTAMP).selecting(AS_TEXT);
      case "TIMESTAMP" -> Reading.of(ValueKind.TIMESTAMP).selecting(AS_TEXT);
      case "JSON" -> Reading.of(ValueKind.JSON);
      case "UUID" -> Reading.of(ValueKind.UUID);
      default ->
          Reading.of(
              switch (result.getColumnType(column)) {
                case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
                    ValueKind.BYTES;
                default -> ValueKind.TEXT;
              });
    };
  }

  // The server prints only six digits of a FLOAT.
  private static Reading floating(ValueKind kind) {
    return Reading.of(kind)
        .selecting("%s + 0e0")
        .fetching((row, column) -> row.getObject(column, Double.class));
  }

  /** The cell is the number that the bits spell. */
  private static Reading bits(int length) {
    Reading digits =
        Reading.of(ValueKind.TEXT)
            .converting(
                cell -> {
                  String text = Numbers.decimal(cell).toBigInteger().toString(2);
                  return "0".repeat(Math.max(0, length - text.length())) + text;
                });
    return (length == 1 ? Reading.of(ValueKind.BOOLEAN) : digits)
        .selecting("%s + 0")
        .fetching(ResultSet::getBigDecimal);
  }
}
