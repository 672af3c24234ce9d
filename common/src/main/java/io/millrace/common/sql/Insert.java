package io.millrace.common.sql;

import java.util.List;
import java.util.stream.Stream;

/**
 * Rows that set the same columns of one table.
 *
 * @param columns indexes into the table's columns, and into each row
 * @param key the columns by which an existing row is updated; none for a plain insert
 */
public record Insert(
    Table table, List<Integer> columns, List<Integer> key, List<? extends List<?>> rows) {
  Stream<Column> targets() {
    return columns.stream().map(table.columns()::get);
  }
}
