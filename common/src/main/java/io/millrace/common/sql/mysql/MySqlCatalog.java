package io.millrace.common.sql.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.common.sql.Catalog;
import io.millrace.common.sql.Column;
import io.millrace.common.sql.Constraints;
import io.millrace.common.sql.Constraints.Coupling;
import io.millrace.common.sql.Row;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.Table;
import io.millrace.common.sql.TableName;
import io.millrace.common.sql.type.ColumnType;
import io.millrace.common.sql.type.Exact;
import io.millrace.common.sql.type.ValueKind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the information schema of MySQL and MariaDB. */
final class MySqlCatalog implements Catalog {
  private static final int NO_SUCH_TABLE = 1146;
  // An index holds 3,072 bytes, and a character takes up to four.
  private static final int KEY_CHARACTERS = 760;
  private static final String OF_TABLE = " WHERE table_schema = ? AND table_name = ?";
  private static final String COLUMNS =
      """
      SELECT column_name, is_nullable = 'YES',
        CASE WHEN generation_expression <> '' THEN 'COMPUTED'
          WHEN column_default IS NOT NULL AND (is_nullable = 'NO' OR ? OR column_default <> 'NULL')
            OR extra LIKE '%auto_increment%' OR data_type = 'enum' AND is_nullable = 'NO' THEN 'DEFAULT'
          ELSE 'NONE' END,
        data_type, column_type, character_maximum_length, numeric_precision,
        coalesce(numeric_scale, datetime_precision, -1), coalesce(collation_name, '')
      FROM information_schema.columns"""
          + OF_TABLE
          + " ORDER BY ordinal_position";
  private static final String UNIQUE_INDEXES =
      "SELECT index_name, IF(sub_part IS NULL, column_name, NULL) FROM information_schema.statistics"
          + OF_TABLE
          + " AND non_unique = 0";
  private static final String PRIMARY_KEY =
      "SELECT column_name FROM information_schema.statistics"
          + OF_TABLE
          + " AND index_name = 'PRIMARY' ORDER BY seq_in_index";
  private static final String ENGINE =
      "SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)"
          + OF_TABLE
          + " AND transactions <> 'YES'";
  // Triggers are listed only to a user who has the privilege for them.
  private static final String TRIGGERS =
      "SELECT 1 FROM information_schema.triggers WHERE event_object_schema = ? AND event_object_table = ?";
  private static final String REFERRERS =
      "SELECT table_name FROM information_schema.referential_constraints WHERE constraint_schema = ? AND referenced_table_name = ?";
  private static final Pattern CHECKED =
      Pattern.compile("CHECK \\(|FOREIGN KEY|GENERATED ALWAYS|PARTITION BY");

  private final Session session;

  MySqlCatalog(Session session) {
    this.session = session;
  }

  @Override
  public Optional<Table> describe(TableName name) throws SQLException {
    String definition = stamp(name);
    if (definition.isEmpty()) {
      return Optional.empty();
    }
    String schema = name.schema() == null ? session.call(Connection::getCatalog) : name.schema();
    List<String> unsafe = session.query(ENGINE, row -> row.getString(1), schema, name.name());
    if (!unsafe.isEmpty()) {
      throw new SQLException(
          name
              + " has the engine "
              + unsafe.get(0)
              + ", which cannot take back a refused batch; use InnoDB");
    }
    // MariaDB spells the lack of a default as the word NULL.
    List<Column> columns =
        session.query(COLUMNS, row -> column(row, definition), !isMariaDb(), schema, name.name());
    List<Constraints.IndexPart> parts =
        session.query(UNIQUE_INDEXES, Constraints.IndexPart::read, schema, name.name());
    List<String> primaryKey = primaryKey(new TableName(schema, name.name()));

    Constraints constraints =
        new Constraints(
            Constraints.uniqueKeys(parts),
            CHECKED.matcher(definition).find(),
            coupling(schema, name.name(), definition));
    return Optional.of(new Table(name, columns, primaryKey, constraints));
  }

  @Override
  public String stamp(TableName name) throws SQLException {
    try {
      return session
          .query("SHOW CREATE TABLE " + MySqlDialect.NAMES.quote(name), row -> row.getString(2))
          .get(0)
          .replaceFirst(" AUTO_INCREMENT=\\d+", "");
    } catch (SQLException e) {
      if (e.getErrorCode() == NO_SUCH_TABLE) {
        return "";
      }
      throw e;
    }
  }

  @Override
  public String columnType(ValueKind kind, int keySize) throws SQLException {
    // The default collations would take a, A and á, or a key with a trailing space, for one key.
    String keyCollation = isMariaDb() ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin";
    return switch (kind) {
      case BOOLEAN -> "BOOLEAN";
      case INT16 -> "SMALLINT";
      case INT32 -> "INT";
      case INT64 -> "BIGINT";
      case FLOAT32 -> "FLOAT";
      case FLOAT64 -> "DOUBLE";
      case DECIMAL, NUMBER -> "DECIMAL(65,30)";
      case TEXT, ZONED_TIME, INTERVAL ->
          keySize == 0
              ? "LONGTEXT CHARACTER SET utf8mb4"
              : "VARCHAR(" + KEY_CHARACTERS / keySize + ") COLLATE " + keyCollation;
      case BYTES -> keySize == 0 ? "LONGBLOB" : "VARBINARY(" + KEY_CHARACTERS / keySize + ")";
      case UUID -> "CHAR(36)";
      case DATE -> "DATE";
      case TIME -> "TIME(6)";
      // A TIMESTAMP ends in 2038.
      case LOCAL_TIMESTAMP, TIMESTAMP -> "DATETIME(6)";
      case JSON -> "JSON";
    };
  }

  /** A message names a column, or else a key or a check, whose definition has the columns. */
  @Override
  public List<String> blame(Table table, Row row, SQLException refusal) throws SQLException {
    Matcher named =
        Pattern.compile("(?:for key|Check constraint|CONSTRAINT) ['`](?:[^'`]*\\.)?([^'`]+)['`]")
            .matcher(String.valueOf(refusal.getMessage()));
    if (!named.find()) {
      return List.of();
    }
    String start =
        named.group(1).equals("PRIMARY")
            ? "PRIMARY KEY "
            : MySqlDialect.NAMES.quote(named.group(1)) + " ";
    String definition =
        stamp(table.name())
            .lines()
            .filter(line -> !line.strip().startsWith("`") && line.contains(start))
            .map(
                line ->
                    line.substring(line.indexOf(start) + start.length())
                        .replaceFirst("REFERENCES.*", ""))
            .collect(joining());
    return table.columns().stream()
        .map(Column::name)
        .filter(column -> definition.contains(MySqlDialect.NAMES.quote(column)))
        .toList();
  }

  List<String> primaryKey(TableName table) throws SQLException {
    return session.query(
        PRIMARY_KEY, row -> row.getString(1), requireNonNull(table.schema()), table.name());
  }

  private Coupling coupling(String schema, String table, String definition) throws SQLException {
    List<String> referrers = session.query(REFERRERS, row -> row.getString(1), schema, table);
    if (!definition.startsWith("CREATE TABLE")
        || referrers.contains(table)
        || !session.query(TRIGGERS, row -> true, schema, table).isEmpty()) {
      return Coupling.ROW_BY_ROW;
    }
    return referrers.isEmpty() && !definition.contains("FOREIGN KEY")
        ? Coupling.NONE
        : Coupling.ORDERED;
  }

  private boolean isMariaDb() throws SQLException {
    return session.call(open -> open.getMetaData().getDatabaseProductVersion().contains("MariaDB"));
  }

  private static Column column(ResultSet row, String definition) throws SQLException {
    String name = row.getString(1);
    // MariaDB's JSON is text with a check.
    ColumnType type =
        definition.contains("CHECK (json_valid(" + MySqlDialect.NAMES.quote(name) + "))")
            ? ColumnType.checked("json", Exact::json)
            : new MySqlTypes(
                    row.getString(4),
                    row.getString(5),
                    row.getLong(6),
                    row.getInt(7),
                    row.getInt(8),
                    row.getString(9))
                .type();
    return new Column(name, type, row.getBoolean(2), Column.Fill.valueOf(row.getString(3)));
  }
}
