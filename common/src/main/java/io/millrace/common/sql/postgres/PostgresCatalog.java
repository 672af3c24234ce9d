package io.millrace.common.sql.postgres;

import io.millrace.common.sql.Catalog;
import io.millrace.common.sql.Column;
import io.millrace.common.sql.Constraints;
import io.millrace.common.sql.Constraints.Coupling;
import io.millrace.common.sql.Dialect;
import io.millrace.common.sql.Row;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.Table;
import io.millrace.common.sql.TableName;
import io.millrace.common.sql.type.ColumnType;
import io.millrace.common.sql.type.ValueKind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Reads PostgreSQL's catalog. */
final class PostgresCatalog implements Catalog {
  // Domains and arrays are followed down to the type of their values, for its length and scale.
  // Values are cast to the base of a domain: assigning that checks them, where a cast would cut.
  private static final String COLUMNS =
      """
      WITH RECURSIVE typed AS (
        SELECT attrelid AS owner, attnum AS number, atttypid AS type, atttypmod AS modifier,
          NULL::oid AS list, false AS defaulted
        FROM pg_attribute WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT owner, number, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END,
          greatest(modifier, typtypmod), coalesce(list, CASE WHEN typtype <> 'd' THEN type END),
          defaulted OR typdefault IS NOT NULL
        FROM typed JOIN pg_type t ON t.oid = type AND (typtype = 'd' OR typcategory = 'A' AND typelem <> 0))
      SELECT attname, format_type(coalesce(list, type), -1), typname, modifier, list IS NOT NULL,
        NOT attnotnull,
        CASE WHEN attgenerated <> '' OR relkind = 'v' AND pg_relation_is_updatable(owner, true) & 20 = 20
            AND NOT pg_column_is_updatable(owner, number, true) THEN 'COMPUTED'
          WHEN attidentity = 'a' THEN 'IDENTITY'
          WHEN attidentity <> '' OR atthasdef OR defaulted THEN 'DEFAULT' ELSE 'NONE' END,
        coalesce((SELECT collisdeterministic FROM pg_collation WHERE oid = attcollation), true)
      FROM typed
      JOIN pg_type t ON t.oid = type AND NOT (typtype = 'd' OR typcategory = 'A' AND typelem <> 0)
      JOIN pg_attribute ON attrelid = owner AND attnum = number
      JOIN pg_class c ON c.oid = owner
      ORDER BY attnum
      """;
  private static final String FAMILY =
      """
      WITH named AS (SELECT to_regclass(?)::oid AS id),
        family AS (SELECT id FROM named UNION SELECT relid::oid FROM named, pg_partition_tree(id))
      """;
  private static final String UNIQUE_KEYS =
      FAMILY
          + """
          SELECT indisprimary AND indrelid IN (TABLE named), ARRAY(
            SELECT attname::text FROM unnest((indkey::int2[])[0:indnkeyatts - 1]) WITH ORDINALITY AS k(number, place)
            JOIN pg_attribute ON attrelid = indrelid AND attnum = number
            WHERE indexprs IS NULL AND indpred IS NULL AND indisvalid AND NOT indisexclusion ORDER BY place)
          FROM pg_index JOIN pg_class c ON c.oid = indexrelid
          WHERE indrelid IN (TABLE family) AND (indisunique OR indisexclusion) AND NOT relispartition
          """;
  // Trigger type 19 is BEFORE UPDATE FOR EACH ROW, which sees the same in one statement as in many.
  private static final String RULES =
      FAMILY
          + """
          SELECT relkind = 'p'
              OR EXISTS (SELECT FROM pg_constraint WHERE conrelid IN (TABLE family) AND contype IN ('c', 'f'))
              OR EXISTS (SELECT FROM pg_index WHERE indrelid = id AND (indexprs IS NOT NULL OR indpred IS NOT NULL))
              OR EXISTS (SELECT FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
                WHERE attrelid = id AND (attgenerated <> '' OR typtype = 'd')),
            CASE WHEN relkind NOT IN ('r', 'p') OR relhasrules OR relrowsecurity OR relkind = 'r' AND relhassubclass
                OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid IN (TABLE family) AND NOT tgisinternal AND tgtype <> 19)
                OR EXISTS (SELECT FROM pg_constraint WHERE conrelid IN (TABLE family)
                  AND (confrelid IN (TABLE family) OR condeferrable AND contype <> 'f')) THEN 'ROW_BY_ROW'
              WHEN EXISTS (SELECT FROM pg_trigger WHERE tgrelid IN (TABLE family)) THEN 'ORDERED'
              ELSE 'NONE' END
          FROM named JOIN pg_class c ON c.oid = id
          """;
  // Any change of a catalog row gives it a new xmin.
  private static final String STAMP =
      """
      SELECT concat(c.oid, ' ', c.xmin,
        ARRAY(SELECT xmin FROM pg_attribute WHERE attrelid = c.oid ORDER BY attnum),
        ARRAY(SELECT indexrelid FROM pg_index WHERE indrelid = c.oid ORDER BY 1),
        ARRAY(SELECT oid FROM pg_constraint WHERE conrelid = c.oid ORDER BY 1),
        ARRAY(SELECT oid FROM pg_trigger WHERE tgrelid = c.oid ORDER BY 1))
      FROM pg_class c WHERE c.oid = to_regclass(?)
      """;
  private static final String CONSTRAINED =
      """
      SELECT attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
      WHERE conrelid = to_regclass(?) AND conname = ? ORDER BY attnum
      """;
  private static final String DECLARED_TYPES =
      "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped";

  private final Session session;

  private record UniqueKey(boolean isPrimary, List<String> columns) {}

  PostgresCatalog(Session session) {
    this.session = session;
  }

  @Override
  public Optional<Table> describe(TableName name) throws SQLException {
    List<Column> columns = session.query(COLUMNS, PostgresCatalog::column, quoted(name));
    List<UniqueKey> keys =
        session.query(
            UNIQUE_KEYS,
            row -> new UniqueKey(row.getBoolean(1), List.of((String[]) row.getArray(2).getArray())),
            quoted(name));
    List<Set<String>> unique = keys.stream().map(key -> Set.copyOf(key.columns)).toList();
    List<String> primaryKey =
        keys.stream().filter(UniqueKey::isPrimary).flatMap(key -> key.columns.stream()).toList();
    return session
        .query(
            RULES,
            row -> new Constraints(unique, row.getBoolean(1), Coupling.valueOf(row.getString(2))),
            quoted(name))
        .stream()
        .findFirst()
        .map(constraints -> new Table(name, columns, primaryKey, constraints));
  }

  @Override
  public String stamp(TableName name) throws SQLException {
    return String.join("", session.query(STAMP, row -> row.getString(1), quoted(name)));
  }

  @Override
  public String columnType(ValueKind kind, int keySize) {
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
      case UUID -> "uuid";
      case DATE -> "date";
      case TIME -> "time";
      case ZONED_TIME -> "timetz";
      case LOCAL_TIMESTAMP -> "timestamp";
      case TIMESTAMP -> "timestamptz";
      case INTERVAL -> "interval";
      case JSON -> "jsonb";
    };
  }

  @Override
  public List<String> blame(Table table, Row row, SQLException refusal) throws SQLException {
    ServerErrorMessage error =
        refusal instanceof PSQLException failure ? failure.getServerErrorMessage() : null;
    if (error == null) {
      return List.of();
    }
    if (error.getColumn() != null) {
      return List.of(error.getColumn());
    }
    if (error.getConstraint() != null && error.getTable() != null) {
      String owner = quoted(new TableName(error.getSchema(), error.getTable()));
      return session.query(
          CONSTRAINED, column -> column.getString(1), owner, error.getConstraint());
    }
    return unreadable(table, row);
  }

  /** A type's input function does not know the column, so each value is offered to its type. */
  private List<String> unreadable(Table table, Row row) throws SQLException {
    for (Map.Entry<String, String> declared :
        session.query(
            DECLARED_TYPES,
            column -> Map.entry(column.getString(1), column.getString(2)),
            quoted(table.name()))) {
      int index = table.indexOf(declared.getKey());
      try {
        if (index >= 0 && row.has(index)) {
          session.finds("SELECT ?::" + declared.getValue(), row, List.of(index));
        }
      } catch (SQLException e) {
        if (session.dialect().fault(e) != Dialect.Fault.ROW) {
          throw e;
        }
        return List.of(declared.getKey());
      }
    }
    return List.of();
  }

  private static Column column(ResultSet row) throws SQLException {
    ColumnType type = PostgresTypes.of(row.getString(2), row.getString(3), row.getInt(4));
    if (row.getBoolean(5)) {
      type = PostgresTypes.arrayOf(type);
    } else if (!row.getBoolean(8)) {
      type = ColumnType.opaque(type.name(), type.mapping());
    }
    return new Column(
        row.getString(1), type, row.getBoolean(6), Column.Fill.valueOf(row.getString(7)));
  }

  private static String quoted(TableName name) {
    return PostgresDialect.NAMES.quote(name);
  }
}
