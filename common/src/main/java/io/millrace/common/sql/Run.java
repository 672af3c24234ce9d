package io.millrace.common.sql;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Rows that do the same to the same columns of one table.
 *
 * @param unordered whether each key occurs once, and the order of the rows makes no difference
 */
public record Run(
    Destination to, Row.Action action, List<Integer> columns, List<Row> rows, boolean unordered) {
  static Run of(Destination to, List<Row> rows, boolean unordered) {
    Row first = rows.get(0);
    return new Run(to, first.action(), first.present().stream().boxed().toList(), rows, unordered);
  }

  public Run part(int from, int until) {
    return new Run(to, action, columns, rows.subList(from, until), unordered);
  }

  /** The columns that are set in a row that exists. */
  public List<Integer> updated() {
    return action == Row.Action.IGNORE
        ? List.of()
        : columns.stream().filter(to::isUpdatable).toList();
  }

  /**
   * Whether the database's own upsert is right for these rows. It checks each as a new row before
   * it looks for the key, and so would refuse a partial change of a row that exists.
   */
  public boolean suitsNativeUpsert() {
    return (action == Row.Action.UPSERT || action == Row.Action.IGNORE)
        && to.hasUniqueKey()
        && IntStream.range(0, to.table().columns().size()).allMatch(this::passesAsNew);
  }

  private boolean passesAsNew(int index) {
    Column column = to.column(index);
    if (column.fill() == Column.Fill.COMPUTED || to.key().contains(index)) {
      return true;
    }
    boolean checked = to.table().constraints().checked();
    if (!columns.contains(index)) {
      return !checked && !column.isRequired();
    }
    boolean alwaysApplied =
        action == Row.Action.UPSERT && to.condition() == null && to.isUpdatable(index);
    return alwaysApplied
        || (!checked
            && (column.nullable() || rows.stream().allMatch(row -> row.get(index) != null)));
  }
}
