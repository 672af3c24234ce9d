package io.millrace.sink.database;

import io.millrace.common.config.Suggestions;
import io.millrace.common.sql.Column;
import io.millrace.common.sql.Destination;
import io.millrace.common.sql.Names;
import io.millrace.common.sql.Row;
import io.millrace.common.sql.Table;
import io.millrace.common.sql.type.JsonText;
import io.millrace.common.sql.type.ValueKind;
import io.millrace.sink.change.Change;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** A table and the rules by which one topic is written to it. It turns changes into rows. */
final class Target {
  private final Table table;
  private final Names names;
  private final Destination destination;
  private final Row.Action action;
  private final Row deletion;
  // Records tend to have the same fields in the same order, which spares looking each one up.
  private final @Nullable Object[] lastFields;
  private final int[] lastColumns;

  Target(Table table, Names names, TableRules rules, List<String> keyFields) {
    this.table = table;
    this.names = names;
    this.lastFields = new Object[table.columns().size()];
    this.lastColumns = new int[table.columns().size()];
    this.destination =
        new Destination(
            table,
            columns("the key", keyFields),
            Set.copyOf(columns(TableRules.CREATE_ONLY, rules.createOnly())),
            rules.condition());
    this.action =
        switch (rules.mode()) {
          case AUTO -> keyFields.isEmpty() ? Row.Action.INSERT : Row.Action.UPSERT;
          case UPSERT -> Row.Action.UPSERT;
          case INSERT -> Row.Action.INSERT;
          case UPDATE -> Row.Action.UPDATE;
          case IGNORE -> Row.Action.IGNORE;
        };
    this.deletion = deletion(rules.deleteSet());
  }

  Destination destination() {
    return destination;
  }

  /** Throws {@link IllegalArgumentException} for a change that the table cannot hold. */
  Row row(Change change) {
    Row row = change.isDelete() ? deletion.copy() : new Row(table, action);
    if (!change.isDelete()) {
      int position = 0;
      for (Map.Entry<?, ?> field : change.fields().entrySet()) {
        int index = column(field.getKey(), position++);
        if (row.has(index)) {
          throw new IllegalArgumentException(
              "two of its fields would fill the column " + name(index));
        }
        set(row, index, field.getValue(), change.schema(), field.getKey());
      }
    } else if (destination.key().isEmpty()) {
      throw new IllegalArgumentException("it is a tombstone without a key");
    }
    for (int index : destination.key()) {
      fillKey(row, index, change);
    }
    if (row.isEmpty()) {
      throw new IllegalArgumentException("it has no fields");
    }
    return row;
  }

  private void fillKey(Row row, int index, Change change) {
    if (!row.has(index)) {
      Object value = valueFor(index, change.fields());
      Object key = change.key();
      if (value == null && key instanceof Map<?, ?> fields) {
        value = valueFor(index, fields);
      } else if (value == null && destination.key().size() == 1) {
        value = key;
      }
      if (value != null) {
        set(row, index, value, null, null);
      }
    }
    if (row.get(index) == null && (change.isDelete() || action != Row.Action.INSERT)) {
      throw new IllegalArgumentException(
          "it has no value for %s, the key of %s (to append rows without one, set %s=insert)"
              .formatted(name(index), table.name(), TableRules.INSERT_MODE));
    }
  }

  private void set(
      Row row, int index, @Nullable Object value, @Nullable Schema owner, @Nullable Object field) {
    Column column = table.columns().get(index);
    if (column.fill() == Column.Fill.COMPUTED) {
      return;
    }
    try {
      Object meant =
          owner != null
                  && (value instanceof List
                      ? column.type().holdsJsonArrays()
                      : column.type().holdsJson())
              ? document(Change.schemaIn(owner, String.valueOf(field)), value)
              : value;
      row.set(index, meant == null ? null : column.type().mapping().bind(meant));
    } catch (IllegalArgumentException | DataException e) {
      throw new IllegalArgumentException(
          "column " + column.name() + " of " + table.name() + ": " + e.getMessage(), e);
    }
  }

  /** Text whose schema calls it JSON is a document, even if that is only a number or a string. */
  private static @Nullable Object document(@Nullable Schema schema, @Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(item -> document(Change.schemaIn(schema, ""), item)).toList();
    }
    return value instanceof String text && schema != null && ValueKind.of(schema) == ValueKind.JSON
        ? new JsonText(text)
        : value;
  }

  private Row deletion(Map<?, ?> values) {
    Row row = new Row(table, values.isEmpty() ? Row.Action.DELETE : Row.Action.UPDATE);
    values.forEach(
        (field, value) -> {
          int index = columns(TableRules.DELETE_SET, List.of(String.valueOf(field))).get(0);
          if (!destination.isUpdatable(index)) {
            throw new ConnectException(
                TableRules.DELETE_SET + " names " + field + ", which is never updated");
          }
          try {
            set(row, index, value, null, null);
          } catch (IllegalArgumentException e) {
            throw new ConnectException(
                TableRules.DELETE_SET + " does not suit the " + e.getMessage(), e);
          }
        });
    return row;
  }

  @SuppressWarnings("ReferenceEquality") // A miss only costs the look-up.
  private int column(@Nullable Object field, int position) {
    int slot = position % lastFields.length;
    if (field == null || lastFields[slot] != field) {
      String name = String.valueOf(field);
      int index = indexOf(name);
      if (index < 0) {
        throw new IllegalArgumentException(
            "%s has no column for the field '%s'; %s (or drop the field, or set %s=true)"
                .formatted(table.name(), name, hint(name), TableRules.AUTO_EVOLVE));
      }
      lastFields[slot] = field;
      lastColumns[slot] = index;
    }
    return lastColumns[slot];
  }

  private List<Integer> columns(String role, List<String> fields) {
    for (String field : fields) {
      if (indexOf(field) < 0) {
        throw new ConnectException(
            "%s has no column '%s', which is named in %s; %s"
                .formatted(table.name(), field, role, hint(field)));
      }
    }
    return fields.stream().map(this::indexOf).toList();
  }

  private @Nullable Object valueFor(int index, Map<?, ?> fields) {
    for (Map.Entry<?, ?> field : fields.entrySet()) {
      if (indexOf(String.valueOf(field.getKey())) == index) {
        return field.getValue();
      }
    }
    return null;
  }

  private int indexOf(String field) {
    int index = table.indexOf(field);
    return index >= 0 ? index : table.indexOf(names.stored(field));
  }

  private String name(int index) {
    return table.columns().get(index).name();
  }

  private String hint(String field) {
    return Suggestions.hint(field, table.columns().stream().map(Column::name).toList());
  }
}
