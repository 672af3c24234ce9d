package io.millrace.common.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads a table's description from PostgreSQL's catalog. */
final class PostgresCatalog {
  // A domain is followed down to its base type: a cast to the domain would cut text to fit, while
  // assigning the base type to it checks the value.
  private static final String COLUMNS =
      """
      WITH RECURSIVE typed AS (
        SELECT attrelid, attnum, attname, attgenerated, atttypid AS type, atttypmod AS modifier
        FROM pg_catalog.pg_attribute
        WHERE attrelid = pg_catalog.to_regclass(?) AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT attrelid, attnum, attname, attgenerated, typbasetype, typtypmod
        FROM typed JOIN pg_catalog.pg_type t ON t.oid = type AND typtype = 'd')
      SELECT attname, pg_catalog.format_type(type, -1), coalesce(element.typname, t.typname),
        modifier, element.oid IS NOT NULL, attgenerated <> '',
        array_position((i.indkey::int2[])[0:i.indnkeyatts - 1], attnum)
      FROM typed
      JOIN pg_catalog.pg_type t ON t.oid = type AND t.typtype <> 'd'
      LEFT JOIN pg_catalog.pg_type element ON element.oid = t.typelem AND t.typcategory = 'A'
      LEFT JOIN pg_catalog.pg_index i ON i.indrelid = attrelid AND i.indisprimary
      ORDER BY attnum
      """;

  private PostgresCatalog() {}

  static Optional<Table> describe(Connection connection, TableName name) throws SQLException {
    List<Column> columns = new ArrayList<>();
    SortedMap<Integer, String> key = new TreeMap<>();
    try (PreparedStatement query = connection.prepareStatement(COLUMNS)) {
      query.setString(1, Sql.quote(name));
      try (ResultSet row = query.executeQuery()) {
        while (row.next()) {
          ColumnMapping mapping = PostgresTypes.mapping(row.getString(3), row.getInt(4));
          columns.add(
              new Column(
                  row.getString(1),
                  row.getString(2),
                  row.getBoolean(5) ? PostgresTypes.arrayOf(mapping) : mapping,
                  row.getBoolean(6)));
          if (row.getObject(7) != null) {
            key.put(row.getInt(7), row.getString(1));
          }
        }
      }
    }
    return columns.isEmpty()
        ? Optional.empty()
        : Optional.of(new Table(name, columns, List.copyOf(key.values())));
  }
}
