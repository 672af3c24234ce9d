package io.millrace.common.sql;

import io.millrace.common.sql.Constraints.Coupling;
import io.millrace.common.sql.type.ColumnType;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table and the rules by which it is written. Columns are given by their indexes.
 *
 * @param key the columns by which a row is found; none where rows are only inserted
 * @param createOnly the columns that an update leaves alone
 * @param condition SQL that an {@code existing} row must meet to be updated or deleted
 */
public record Destination(
    Table table, List<Integer> key, Set<Integer> createOnly, @Nullable String condition) {
  /** Whether the order of its rows among those of other tables and keys makes no difference. */
  public boolean isIndependent() {
    return table.constraints().coupling() == Coupling.NONE
        && !hasOtherUniqueKey()
        && key.stream()
            .allMatch(index -> column(index).type().insight() == ColumnType.Insight.EQUALITY);
  }

  boolean isRowByRow() {
    return table.constraints().coupling() == Coupling.ROW_BY_ROW;
  }

  public boolean hasUniqueKey() {
    return !key.isEmpty() && table.constraints().uniqueKeys().contains(keyNames());
  }

  /** Whether rows of different keys can collide. */
  public boolean hasOtherUniqueKey() {
    return table.constraints().uniqueKeys().stream()
        .anyMatch(unique -> key.isEmpty() || !unique.containsAll(keyNames()));
  }

  public boolean isUpdatable(int index) {
    return !key.contains(index)
        && !createOnly.contains(index)
        && column(index).fill() != Column.Fill.IDENTITY;
  }

  public Column column(int index) {
    return table.columns().get(index);
  }

  private Set<String> keyNames() {
    return key.stream().map(index -> column(index).name()).collect(Collectors.toSet());
  }
}
