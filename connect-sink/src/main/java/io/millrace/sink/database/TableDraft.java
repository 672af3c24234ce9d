package io.millrace.sink.database;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.common.config.Suggestions;
import io.millrace.common.sql.ValueKind;
import io.millrace.common.value.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** The columns and key that a batch of records calls for. */
final class TableDraft {
  private final List<Change> changes;
  // A null kind is a field that has only been seen holding null.
  private final Map<String, @Nullable ValueKind> kinds = new LinkedHashMap<>();

  TableDraft(List<Change> changes) {
    this.changes = changes;
    changes.forEach(change -> note(change.record().valueSchema(), change.fields()));
  }

  Map<String, ValueKind> fields() {
    Map<String, ValueKind> fields = new LinkedHashMap<>();
    kinds.forEach((name, kind) -> fields.put(name, requireNonNullElse(kind, ValueKind.TEXT)));
    return fields;
  }

  /** The key's columns first, with those that only the record's key has, then the other fields. */
  Map<String, ValueKind> columns(List<String> key) {
    Map<String, ValueKind> fields = fields();
    Map<String, ValueKind> columns = new LinkedHashMap<>();
    key.forEach(
        name ->
            columns.put(
                name, fields.containsKey(name) ? fields.get(name) : kindInKey(name, key.size())));
    columns.putAll(fields);
    return columns;
  }

  /** The key that the records themselves name; none if they have none. */
  Optional<List<String>> key() {
    Change first = changes.stream().filter(change -> change.key() != null).findFirst().orElse(null);
    if (first == null) {
      return Optional.of(List.of());
    }
    if (first.key() instanceof Map<?, ?> fields) {
      return Optional.of(fields.keySet().stream().map(String::valueOf).toList());
    }
    // A bare key has no name, unless it is plainly the record's id.
    String bare = Values.text(requireNonNull(first.key()));
    return first.fields().entrySet().stream()
        .filter(
            field ->
                "id".equalsIgnoreCase(String.valueOf(field.getKey()))
                    && field.getValue() != null
                    && bare.equals(Values.text(field.getValue())))
        .findFirst()
        .map(field -> List.of(String.valueOf(field.getKey())));
  }

  private void note(@Nullable Schema schema, Map<?, ?> fields) {
    fields.forEach(
        (field, value) -> {
          String name = String.valueOf(field);
          ValueKind seen = kind(schema, name, value);
          ValueKind known = kinds.get(name);
          // Text is the one type that holds both of two others.
          kinds.put(
              name, known == null ? seen : seen == null || seen == known ? known : ValueKind.TEXT);
        });
  }

  private ValueKind kindInKey(String name, int keySize) {
    for (Change change : changes) {
      Object key = change.key();
      Schema schema = change.record().keySchema();
      if (key instanceof Map<?, ?> fields && fields.containsKey(name)) {
        return requireNonNullElse(kind(schema, name, fields.get(name)), ValueKind.TEXT);
      }
      if (key != null && !(key instanceof Map) && keySize == 1) {
        return schema == null ? ValueKind.ofSchemaless(key) : ValueKind.of(schema);
      }
    }
    throw new ConnectException(
        DatabaseSink.PK_FIELDS
            + " names '"
            + name
            + "', which no record has; "
            + Suggestions.hint(name, kinds.keySet()));
  }

  private static @Nullable ValueKind kind(
      @Nullable Schema owner, String name, @Nullable Object value) {
    if (owner != null && owner.type() == Schema.Type.STRUCT) {
      return ValueKind.of(owner.field(name).schema());
    }
    return value == null ? null : ValueKind.ofSchemaless(value);
  }
}
