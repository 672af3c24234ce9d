package io.millrace.common.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A table as the database describes it. */
public final class Table {
  private final TableName name;
  private final List<Column> columns;
  private final List<String> primaryKey;
  private final Constraints constraints;
  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, Integer> anyCase = new HashMap<>();

  public Table(
      TableName name, List<Column> columns, List<String> primaryKey, Constraints constraints) {
    this.constraints = constraints;
    this.name = name;
    this.columns = List.copyOf(columns);
    this.primaryKey = List.copyOf(primaryKey);
    for (int i = 0; i < columns.size(); i++) {
      exact.put(columns.get(i).name(), i);
      anyCase.merge(columns.get(i).name().toLowerCase(Locale.ROOT), i, (one, another) -> -1);
    }
  }

  public TableName name() {
    return name;
  }

  public List<Column> columns() {
    return columns;
  }

  public List<String> primaryKey() {
    return primaryKey;
  }

  Constraints constraints() {
    return constraints;
  }

  public boolean hasExactly(String column) {
    return exact.containsKey(column);
  }

  /** The column of this name, else the only one that differs in letter case, else -1. */
  public int indexOf(String field) {
    Integer index = exact.get(field);
    return index != null ? index : anyCase.getOrDefault(field.toLowerCase(Locale.ROOT), -1);
  }
}
