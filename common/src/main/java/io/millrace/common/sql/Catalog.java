package io.millrace.common.sql;

import io.millrace.common.sql.type.ValueKind;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What a database says of its tables, on one session. */
public interface Catalog {
  Optional<Table> describe(TableName name) throws SQLException;

  /** A text that changes with the table's definition, and is much cheaper than describing it. */
  String stamp(TableName name) throws SQLException;

  /** The type of a new column. {@code keySize} counts the key's columns if it is one, else is 0. */
  String columnType(ValueKind kind, int keySize) throws SQLException;

  /**
   * The columns that a refusal of this row is about, where its message may not name them. The
   * transaction has been rolled back before, and is again afterwards.
   */
  List<String> blame(Table table, Row row, SQLException refusal) throws SQLException;
}
