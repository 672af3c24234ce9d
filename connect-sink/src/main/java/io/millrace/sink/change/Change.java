package io.millrace.sink.change;

import io.millrace.common.value.Values;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * What one record says of a row or document, in plain values.
 *
 * @param schema that of {@code fields}, where they have one
 * @param fields for a delete, what is known of the row beyond the record's key
 */
public record Change(
    SinkRecord record, boolean isDelete, @Nullable Schema schema, Map<?, ?> fields) {
  /**
   * Gives null for a record that concerns no row, and throws {@link IllegalArgumentException} for
   * one that cannot be applied.
   */
  public static @Nullable Change of(SinkRecord record) {
    if (record.value() == null) {
      return new Change(record, true, null, Map.of());
    }
    if (Envelopes.isEnvelope(record.value())) {
      return Envelopes.open(record);
    }
    if (LogicalValues.plain(record.valueSchema(), record.value()) instanceof Map<?, ?> fields) {
      return new Change(record, false, record.valueSchema(), fields);
    }
    throw new IllegalArgumentException(
        "its value is "
            + Values.describe(record.value())
            + ", not an object with fields; check value.converter");
  }

  /** The record's key: a map of fields, a bare value, or null. */
  public @Nullable Object key() {
    return LogicalValues.plain(record.keySchema(), record.key());
  }

  /** The schema of a field of a struct, or of the values of a map or list. */
  public static @Nullable Schema schemaIn(@Nullable Schema owner, String name) {
    if (owner == null) {
      return null;
    }
    if (owner.type() == Schema.Type.STRUCT) {
      Field field = owner.field(name);
      return field == null ? null : field.schema();
    }
    return owner.type().isPrimitive() ? null : owner.valueSchema();
  }
}
