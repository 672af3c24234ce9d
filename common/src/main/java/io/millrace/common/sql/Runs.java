package io.millrace.common.sql;

import io.millrace.common.sql.type.ColumnType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Cuts rows into as few runs as keep the effect of writing them one by one. */
final class Runs {
  // Unordered runs take the faster statements, which is worth a few more of them.
  private static final int SPARE_RUNS = 16;

  private final Destination to;
  private final boolean mayFold;

  /** A row, and how many rows of its key are written before it. */
  private record Turn(Row row, int wave) {}

  private record Shape(int wave, Row.Action action, BitSet columns) {}

  private Runs(Destination to) {
    this.to = to;
    this.mayFold =
        to.condition() == null
            && !to.table().constraints().checked()
            && to.table().columns().stream()
                .noneMatch(column -> column.type().insight() == ColumnType.Insight.NONE);
  }

  /** The rows are used up: some may be changed. */
  static List<Run> of(Destination to, List<Row> rows) {
    Runs runs = new Runs(to);
    if (!to.isIndependent() || rows.stream().anyMatch(row -> row.action() == Row.Action.INSERT)) {
      return runs.inOrder(rows);
    }
    List<Turn> turns = runs.turns(rows);
    List<Run> regrouped = runs.regrouped(turns);
    if (regrouped.size() <= SPARE_RUNS) {
      return regrouped;
    }
    List<Run> inOrder = runs.inOrder(turns.stream().map(Turn::row).toList());
    return regrouped.size() <= inOrder.size() + SPARE_RUNS ? regrouped : inOrder;
  }

  private List<Run> inOrder(List<Row> rows) {
    if (!to.isRowByRow()) {
      evenOutInserts(rows);
    }
    List<Run> runs = new ArrayList<>();
    int start = 0;
    for (int i = 1; i <= rows.size(); i++) {
      if (i == rows.size() || !isAlike(rows.get(start), rows.get(i))) {
        runs.add(Run.of(to, rows.subList(start, i), false));
        start = i;
      }
    }
    return runs;
  }

  /** To an insert, an absent column without a default is the same as a null. */
  private void evenOutInserts(List<Row> rows) {
    BitSet given = new BitSet();
    rows.forEach(row -> given.or(row.present()));
    given.stream()
        .filter(index -> to.column(index).fill() != Column.Fill.NONE)
        .boxed()
        .toList()
        .forEach(given::clear);
    for (Row row : rows) {
      if (row.action() == Row.Action.INSERT) {
        row.present().or(given);
      }
    }
  }

  private List<Turn> turns(List<Row> rows) {
    List<Turn> turns = new ArrayList<>(rows.size());
    Map<Object, Turn> latest = new HashMap<>(2 * rows.size());
    for (Row row : rows) {
      Object key = row.key(to.key());
      Turn earlier = latest.get(key);
      if (earlier != null && canFold(earlier.row, row)) {
        row.present().stream()
            .filter(to::isUpdatable)
            .forEach(index -> earlier.row.set(index, row.get(index)));
      } else {
        Turn turn = new Turn(row, earlier == null ? 0 : earlier.wave + 1);
        latest.put(key, turn);
        turns.add(turn);
      }
    }
    return turns;
  }

  /** Two changes become one only if that cannot hide a refusal of the first. */
  private boolean canFold(Row earlier, Row later) {
    if (!mayFold
        || earlier.action() != later.action()
        || (later.action() != Row.Action.UPSERT && later.action() != Row.Action.UPDATE)) {
      return false;
    }
    for (int index = 0; index < to.table().columns().size(); index++) {
      Column column = to.column(index);
      boolean doubtful = earlier.has(index) ? !column.nullable() : column.isRequired();
      if (doubtful && earlier.get(index) == null && later.has(index)) {
        return false;
      }
    }
    return true;
  }

  private List<Run> regrouped(List<Turn> turns) {
    Map<Shape, List<Row>> groups = new LinkedHashMap<>();
    for (Turn turn : turns) {
      Shape shape = new Shape(turn.wave, turn.row.action(), turn.row.present());
      groups.computeIfAbsent(shape, unused -> new ArrayList<>()).add(turn.row);
    }
    return groups.entrySet().stream()
        .sorted(Comparator.comparingInt(group -> group.getKey().wave))
        .map(group -> Run.of(to, group.getValue(), true))
        .toList();
  }

  private static boolean isAlike(Row one, Row another) {
    return one.action() == another.action() && one.present().equals(another.present());
  }
}
