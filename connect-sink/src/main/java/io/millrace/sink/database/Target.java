package io.millrace.sink.database;

import io.millrace.common.config.Suggestions;
import io.millrace.common.sql.Column;
import io.millrace.common.sql.Table;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** A table and the key by which it is written. It turns records into rows. */
final class Target {
  private final Table table;
  private final List<Integer> key;
  private final boolean evolves;

  Target(Table table, List<String> keyColumns, boolean evolves) {
    this.table = table;
    this.key = keyColumns.stream().map(table::indexOf).toList();
    this.evolves = evolves;
    if (key.contains(-1)) {
      String missing = keyColumns.get(key.indexOf(-1));
      throw new ConnectException(
          table.name() + " has no column for the key field '" + missing + "'; " + hint(missing));
    }
  }

  Table table() {
    return table;
  }

  /** The indexes of the key's columns; none for a plain insert. */
  List<Integer> key() {
    return key;
  }

  /** Throws {@link IllegalArgumentException} for a record that the table cannot hold. */
  Row row(Change change) {
    Row row = new Row(this);
    for (Map.Entry<?, ?> field : change.fields().entrySet()) {
      row.set(column(String.valueOf(field.getKey()), row), field.getValue());
    }
    for (int index : key) {
      if (!row.present().get(index)) {
        row.set(index, inKey(change.key(), index));
      }
      if (row.values().get(index) == null) {
        throw new IllegalArgumentException(
            "it has no value for "
                + table.columns().get(index).name()
                + ", the key of "
                + table.name());
      }
    }
    if (row.present().isEmpty()) {
      throw new IllegalArgumentException("it has no fields");
    }
    return row;
  }

  private int column(String field, Row row) {
    int index = table.indexOf(field);
    if (index < 0) {
      String remedy =
          evolves
              ? "that name cannot be a column's, so rename the field"
              : hint(field) + " (or drop the field, or set " + DatabaseSink.AUTO_EVOLVE + "=true)";
      throw new IllegalArgumentException(
          table.name() + " has no column for the field '" + field + "'; " + remedy);
    }
    if (row.present().get(index)) {
      throw new IllegalArgumentException(
          "two of its fields would fill the column " + table.columns().get(index).name());
    }
    return index;
  }

  private @Nullable Object inKey(@Nullable Object recordKey, int index) {
    if (!(recordKey instanceof Map<?, ?> fields)) {
      return key.size() == 1 ? recordKey : null;
    }
    for (Map.Entry<?, ?> field : fields.entrySet()) {
      if (table.indexOf(String.valueOf(field.getKey())) == index) {
        return field.getValue();
      }
    }
    return null;
  }

  private String hint(String field) {
    return Suggestions.hint(field, table.columns().stream().map(Column::name).toList());
  }
}
