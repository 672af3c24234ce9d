package io.millrace.common.sql.postgres;

import io.millrace.common.sql.Browser;
import io.millrace.common.sql.OpenTransaction;
import io.millrace.common.sql.Relation;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.TableName;
import io.millrace.common.sql.type.Reading;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Reads from PostgreSQL. */
final class PostgresBrowser extends Browser {
  private static final String BEGIN =
      """
      SET TRANSACTION READ ONLY; SET LOCAL IntervalStyle = iso_8601; SET LOCAL extra_float_digits = 3;
      SET LOCAL bytea_output = hex""";
  private static final String RELATIONS =
      """
      SELECT nspname, relname, pg_table_is_visible(c.oid),
        CASE WHEN relispartition THEN 'PARTITION' WHEN relkind IN ('r', 'p') THEN 'TABLE' ELSE 'VIEW' END
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^pg_' AND nspname <> 'information_schema'
        AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
      """;
  private static final String PRIMARY_KEY =
      """
      SELECT attname FROM pg_index, unnest((indkey::int2[])[0:indnkeyatts - 1]) WITH ORDINALITY AS k(number, place), pg_attribute
      WHERE indrelid = to_regclass(?) AND indisprimary AND attrelid = indrelid AND attnum = number ORDER BY place
      """;

  // The driver replaces the session's zone with the worker's, and the server's own is then hidden.
  // Its log's is set alike.
  private static final String ZONE =
"""
SELECT coalesce((SELECT substr(setting, 10) FROM pg_db_role_setting, unnest(setconfig) setting
    WHERE setrole = 0 AND setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
      AND setting ILIKE 'timezone=%' ORDER BY setdatabase DESC LIMIT 1), current_setting('log_timezone'))
""";
  // Whoever takes a number from a sequence locks it until the end of the transaction. Any other
  // value may be
  // as old as now(), which is fixed before the first write. Autovacuum has no user.
  private static final String OPEN =
"""
WITH RECURSIVE family AS (
    SELECT to_regclass(?)::oid AS id UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = id),
  sequences AS (
    SELECT seqrelid AS id FROM pg_attribute a, pg_sequence
    WHERE attrelid = to_regclass(?) AND attname = ? AND (
      attidentity <> '' AND seqrelid = pg_get_serial_sequence(attrelid::regclass::text, attname)::regclass
      OR seqrelid IN (SELECT refobjid FROM pg_attrdef d JOIN pg_depend ON objid = d.oid AND classid = 'pg_attrdef'::regclass
        WHERE adrelid = a.attrelid AND adnum = a.attnum AND pg_get_expr(adbin, adrelid) LIKE 'nextval(%')))
SELECT DISTINCT virtualtransaction, concat('the transaction of process ', l.pid, ' (user ', usename, ', application ', application_name, ')')
FROM pg_locks l LEFT JOIN pg_stat_activity a ON a.pid = l.pid
WHERE l.pid <> pg_backend_pid() AND (a.pid IS NULL OR usesysid IS NOT NULL AND datname = current_database())
  AND CASE WHEN EXISTS (TABLE sequences) THEN mode = 'RowExclusiveLock' AND relation IN (TABLE family UNION TABLE sequences)
    ELSE locktype = 'virtualxid' END
""";
  private static final String PREPARED =
      "SELECT transaction::text, 'the prepared transaction ' || quote_literal(gid) FROM pg_prepared_xacts WHERE database = current_database()";

  PostgresBrowser(Session session) {
    super(session);
  }

  @Override
  public void begin() throws SQLException {
    session.begin();
    session.execute(BEGIN);
  }

  @Override
  public List<Relation> relations() throws SQLException {
    return session.query(RELATIONS, Relation::read);
  }

  @Override
  public List<String> primaryKey(TableName table) throws SQLException {
    return session.query(PRIMARY_KEY, row -> row.getString(1), PostgresDialect.NAMES.quote(table));
  }

  @Override
  public boolean fetchedTooMuch(SQLException failure) {
    return String.valueOf(failure.getMessage()).contains("maxResultBuffer");
  }

  @Override
  public Instant now() throws SQLException {
    return session
        .query(
            "SELECT clock_timestamp()", row -> row.getObject(1, OffsetDateTime.class).toInstant())
        .get(0);
  }

  @Override
  public ZoneId zone() throws SQLException {
    String name = session.query(ZONE, row -> row.getString(1)).get(0);
    return ZoneId.getAvailableZoneIds().stream()
        .filter(name::equalsIgnoreCase)
        .findFirst()
        .map(ZoneId::of)
        .orElse(ZoneOffset.UTC);
  }

  @Override
  public Optional<List<OpenTransaction>> openTransactions(@Nullable TableName table, String column)
      throws SQLException {
    if (session.query("SELECT pg_is_in_recovery()", row -> row.getBoolean(1)).get(0)) {
      return Optional.empty();
    }
    // Where there is no table, one without a sequence stands in.
    String name = table == null ? "pg_catalog.pg_class" : PostgresDialect.NAMES.quote(table);
    List<OpenTransaction> open =
        new ArrayList<>(
            session.query(
                OPEN,
                row -> new OpenTransaction(row.getString(1), row.getString(2), false),
                name,
                name,
                column));
    // In this order, one that is being prepared cannot slip between the two lists.
    open.addAll(
        session.query(
            PREPARED, row -> new OpenTransaction(row.getString(1), row.getString(2), true)));
    return Optional.of(open);
  }

  @Override
  public String contains(String sql, Reading reading) {
    return reading.schema().type() == Schema.Type.ARRAY
        ? "? = ANY (" + sql + ")"
        : "strpos(" + sql + "::text, ?) > 0";
  }

  @Override
  protected Reading reading(ResultSetMetaData result, int column) throws SQLException {
    String type = result.getColumnTypeName(column);
    // These two are arrays with a text of their own.
    return result.getColumnType(column) == Types.ARRAY && !type.endsWith("vector")
        ? PostgresReadings.arrayOf(type.substring(1))
        : PostgresReadings.of(type);
  }
}
