package io.millrace.source.task;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/** One record. {@code position} is set by a reader that can resume exactly behind each record. */
public record Item(SchemaAndValue key, SchemaAndValue value, @Nullable Position position) {
  /** A schemaless record under its id. */
  public static Item of(@Nullable String id, @Nullable Object value) {
    return new Item(
        new SchemaAndValue(Schema.OPTIONAL_STRING_SCHEMA, id),
        new SchemaAndValue(null, value),
        null);
  }
}
