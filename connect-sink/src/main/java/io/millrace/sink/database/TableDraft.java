package io.millrace.sink.database;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.common.config.Suggestions;
import io.millrace.common.sql.Column;
import io.millrace.common.sql.Names;
import io.millrace.common.sql.type.ValueKind;
import io.millrace.common.value.Values;
import io.millrace.sink.change.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** The columns and key that a batch of records calls for. */
final class TableDraft {
  private final Names names;
  private final List<Change> changes;
  // A null kind is a field that has only been seen holding null.
  private final Map<String, @Nullable ValueKind> kinds = new LinkedHashMap<>();
  private final Map<String, String> byLowerCase = new HashMap<>();
  private final Set<String> notWhole = new HashSet<>();

  /** The draft begins with the columns that exist, so that a field in another case finds them. */
  TableDraft(Names names, List<Column> existing, List<Change> changes, Map<?, ?> deleteSet) {
    this.names = names;
    this.changes = changes;
    existing.forEach(column -> add(column.name()));
    changes.forEach(change -> note(change.schema(), change.fields()));
    note(null, deleteSet);
  }

  /** The key that the records themselves name: none if they have none, empty if it has no name. */
  static Optional<List<String>> keyOf(List<Change> changes) {
    Optional<List<String>> key = Optional.of(List.of());
    for (Change change : changes) {
      Object given = change.key();
      if (given instanceof Map<?, ?> fields) {
        return Optional.of(fields.keySet().stream().map(String::valueOf).toList());
      }
      if (given != null) {
        key = idField(change, Values.text(given));
        if (!change.isDelete()) {
          break;
        }
      }
    }
    return key;
  }

  /**
   * Adds the key's fields, from the record's key where the value lacks them; gives their columns.
   */
  List<String> addKey(List<String> fields) {
    List<String> columns = new ArrayList<>();
    for (String field : fields) {
      if (kinds.get(column(field, Map.of())) == null) {
        changes.forEach(change -> noteKey(change, field, fields.size()));
      }
      String column = column(field, Map.of());
      if (!kinds.containsKey(column)) {
        throw new ConnectException(
            TableRules.PK_FIELDS
                + " names '"
                + field
                + "', which no record has; "
                + Suggestions.hint(field, kinds.keySet()));
      }
      // Unlike an amount, an id that is whole stays so.
      if (kinds.get(column) == ValueKind.NUMBER && !notWhole.contains(column)) {
        kinds.put(column, ValueKind.INT64);
      }
      columns.add(column);
    }
    return columns;
  }

  Map<String, ValueKind> columns() {
    Map<String, ValueKind> columns = new LinkedHashMap<>();
    kinds.forEach((name, kind) -> columns.put(name, requireNonNullElse(kind, ValueKind.TEXT)));
    return columns;
  }

  // A bare key has no name, unless it is plainly the record's id.
  private static Optional<List<String>> idField(Change change, String bare) {
    return change.fields().entrySet().stream()
        .filter(
            field ->
                "id".equalsIgnoreCase(String.valueOf(field.getKey()))
                    && field.getValue() != null
                    && bare.equals(Values.text(field.getValue())))
        .findFirst()
        .map(field -> List.of(String.valueOf(field.getKey())));
  }

  private void noteKey(Change change, String field, int keySize) {
    Object key = change.key();
    Schema schema = change.record().keySchema();
    if (key instanceof Map<?, ?> fields && fields.containsKey(field)) {
      note(column(field, Map.of()), Change.schemaIn(schema, field), fields.get(field));
    } else if (key != null && !(key instanceof Map) && keySize == 1) {
      note(column(field, Map.of()), schema, key);
    }
  }

  private void note(@Nullable Schema schema, Map<?, ?> fields) {
    fields.forEach(
        (field, value) -> {
          String name = String.valueOf(field);
          note(column(name, fields), Change.schemaIn(schema, name), value);
        });
  }

  private void note(String column, @Nullable Schema schema, @Nullable Object value) {
    ValueKind known = kinds.get(column);
    add(column);
    if (schema != null || value != null) {
      ValueKind seen =
          schema == null ? ValueKind.ofSchemaless(requireNonNull(value)) : ValueKind.of(schema);
      kinds.put(column, known == null ? seen : known.widenedFor(seen));
    }
    if (value != null && !(value instanceof Long || value instanceof Integer)) {
      notWhole.add(column);
    }
  }

  private void add(String column) {
    kinds.putIfAbsent(column, null);
    byLowerCase.putIfAbsent(column.toLowerCase(Locale.ROOT), column);
  }

  /** Names that differ in case share a column, unless one record has both. */
  private String column(String field, Map<?, ?> siblings) {
    if (kinds.containsKey(field)) {
      return field;
    }
    String name = names.stored(field);
    String twin = byLowerCase.get(name.toLowerCase(Locale.ROOT));
    return twin == null || (names.keepsCase() && siblings.containsKey(twin)) ? name : twin;
  }
}
