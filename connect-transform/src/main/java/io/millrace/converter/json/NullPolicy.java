package io.millrace.converter.json;

import io.millrace.converter.data.Defaults;
import io.millrace.converter.data.Kind;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** When a schema's default stands in for a null, or for a field that is absent. */
enum NullPolicy {
  REPLACE,
  NEVER_REPLACE,
  /** Keeps a null that the schema allows; the default fills every other gap. */
  KEEP_EXPLICIT;

  @Nullable Object forNull(Schema schema) {
    return resolve(schema, this == REPLACE || (this == KEEP_EXPLICIT && !schema.isOptional()));
  }

  @Nullable Object forAbsent(Schema schema) {
    return resolve(schema, this != NEVER_REPLACE);
  }

  private static @Nullable Object resolve(Schema schema, boolean useDefault) {
    Object value = useDefault ? Defaults.of(schema) : null;
    if (value == null && !schema.isOptional()) {
      throw new DataException("a required " + Kind.of(schema).label() + " is null or absent");
    }
    return value;
  }
}
