package io.millrace.sink.database;

import io.millrace.common.value.Values;
import java.util.Map;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** What one record says of a row, in plain values. */
record Change(SinkRecord record, Map<?, ?> fields) {
  static Change of(SinkRecord record) {
    if (Values.plain(record.valueSchema(), record.value()) instanceof Map<?, ?> fields) {
      return new Change(record, fields);
    }
    throw new IllegalArgumentException(
        "its value is "
            + Values.describe(record.value())
            + ", not an object with fields; check value.converter");
  }

  /** The record's key: a map of fields, a bare value, or null. */
  @Nullable Object key() {
    return Values.plain(record.keySchema(), record.key());
  }
}
