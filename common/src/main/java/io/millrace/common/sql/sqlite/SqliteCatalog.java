package io.millrace.common.sql.sqlite;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.sql.Catalog;
import io.millrace.common.sql.Column;
import io.millrace.common.sql.Constraints;
import io.millrace.common.sql.Constraints.Coupling;
import io.millrace.common.sql.Dialect;
import io.millrace.common.sql.Row;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.Table;
import io.millrace.common.sql.TableName;
import io.millrace.common.sql.type.ValueKind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/** Reads SQLite's schema. It lists no checks or collations, so those are looked for in its SQL. */
final class SqliteCatalog implements Catalog {
  private static final String COLUMNS =
      "SELECT name, type, \"notnull\", dflt_value IS NOT NULL, hidden, pk FROM pragma_table_xinfo(?, ?)";
  private static final String PRIMARY_KEY =
      "SELECT name FROM pragma_table_xinfo(?, ?) WHERE pk > 0 ORDER BY pk";
  private static final String UNIQUE_INDEXES =
      """
      SELECT list.name, CASE WHEN NOT partial THEN info.name END
      FROM pragma_index_list(?1, ?2) list, pragma_index_info(list.name, ?2) info WHERE "unique"
      """;
  private static final String REFERENCES =
      "SELECT \"table\", \"from\" FROM pragma_foreign_key_list(?, ?)";
  private static final String DEFINITIONS =
      "SELECT sql FROM sqlite_schema WHERE tbl_name = ? COLLATE NOCASE AND sql IS NOT NULL";
  private static final String REFERRERS =
      """
      SELECT owner.name FROM sqlite_schema owner, pragma_foreign_key_list(owner.name) reference
      WHERE owner.type = 'table' AND reference."table" = ? COLLATE NOCASE
      """;

  // A foreign key is checked only at the end of a statement, which may have changed a row twice.
  private static final Pattern ROW_BY_ROW =
      Pattern.compile("(?im)^CREATE (TRIGGER|VIEW|VIRTUAL)|\\b(ON\\s+CONFLICT|REFERENCES)\\b");
  private static final Pattern ORDERED = Pattern.compile("(?i)\\bCOLLATE\\b");
  private static final Pattern CHECKED = Pattern.compile("(?i)\\b(CHECK|REFERENCES|STRICT|AS)\\b");

  private final Session session;

  SqliteCatalog(Session session) {
    this.session = session;
  }

  @Override
  public Optional<Table> describe(TableName name) throws SQLException {
    List<Column> columns = pragma(COLUMNS, name, SqliteCatalog::column);
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    List<String> primaryKey = primaryKey(name);
    List<Set<String>> unique =
        new ArrayList<>(
            Constraints.uniqueKeys(pragma(UNIQUE_INDEXES, name, Constraints.IndexPart::read)));
    // A key that is the row id has no index.
    if (!primaryKey.isEmpty()) {
      unique.add(Set.copyOf(primaryKey));
    }
    String sql = stamp(name);
    Constraints constraints =
        new Constraints(unique, CHECKED.matcher(sql).find(), coupling(name, sql));
    return Optional.of(new Table(name, columns, primaryKey, constraints));
  }

  @Override
  public String stamp(TableName name) throws SQLException {
    return String.join("\n", session.query(DEFINITIONS, row -> row.getString(1), name.name()));
  }

  @Override
  public String columnType(ValueKind kind, int keySize) {
    return switch (kind) {
      case BOOLEAN -> "BOOLEAN";
      // A primary key of type INTEGER would be the row id.
      case INT16, INT32, INT64 -> "BIGINT";
      case FLOAT32, FLOAT64 -> "REAL";
      // A column of a numeric type would keep only 15 digits.
      case DECIMAL, TEXT, UUID, ZONED_TIME, INTERVAL, JSON -> "TEXT";
      case NUMBER -> "";
      case BYTES -> "BLOB";
      case DATE -> "DATE";
      case TIME -> "TIME";
      case LOCAL_TIMESTAMP, TIMESTAMP -> "TIMESTAMP";
    };
  }

  @Override
  public List<String> blame(Table table, Row row, SQLException refusal) throws SQLException {
    return session.dialect().fault(refusal) == Dialect.Fault.REFERENCE
        ? pragma(REFERENCES, table.name(), reference -> reference.getString(2))
        : List.of();
  }

  List<String> primaryKey(TableName table) throws SQLException {
    return pragma(PRIMARY_KEY, table, row -> row.getString(1));
  }

  private Coupling coupling(TableName name, String sql) throws SQLException {

    if (ROW_BY_ROW.matcher(sql).find()) {
      return Coupling.ROW_BY_ROW;
    }
    boolean isReferredTo = !session.query(REFERRERS, row -> true, name.name()).isEmpty();
    return ORDERED.matcher(sql).find() || isReferredTo ? Coupling.ORDERED : Coupling.NONE;
  }

  private <T> List<T> pragma(String query, TableName name, Session.RowReader<T> reader)
      throws SQLException {
    return session.query(query, reader, name.name(), requireNonNullElse(name.schema(), "main"));
  }

  private static Column column(ResultSet row) throws SQLException {
    // An integer key may be the row id, which numbers itself.
    boolean hasDefault =
        row.getBoolean(4) || (row.getInt(6) > 0 && row.getString(2).equalsIgnoreCase("INTEGER"));
    Column.Fill fill = hasDefault ? Column.Fill.DEFAULT : Column.Fill.NONE;
    return new Column(
        row.getString(1),
        SqliteTypes.of(row.getString(2)),
        !row.getBoolean(3),
        row.getInt(5) == 0 ? fill : Column.Fill.COMPUTED);
  }
}
