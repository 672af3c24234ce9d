package io.millrace.converter.data;

import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Default values, those of structs included. A struct must have the very schema of its field, and
 * that schema would have to contain the struct; so a default struct is kept under the schema
 * without the default, and copied when it is used.
 */
public final class Defaults {
  private Defaults() {}

  public static Schema attach(Schema schema, @Nullable Object value) {
    if (value == null) {
      return schema;
    }
    Schema.Type type = schema.type();
    return new ConnectSchema(
        type,
        schema.isOptional(),
        value,
        schema.name(),
        schema.version(),
        schema.doc(),
        schema.parameters(),
        type == Schema.Type.STRUCT ? schema.fields() : null,
        type == Schema.Type.MAP ? schema.keySchema() : null,
        type == Schema.Type.MAP || type == Schema.Type.ARRAY ? schema.valueSchema() : null);
  }

  /** The default, in a form that is valid under the schema. */
  public static @Nullable Object of(Schema schema) {
    if (!(schema.defaultValue() instanceof Struct original)) {
      return schema.defaultValue();
    }
    Struct copy = new Struct(schema);
    for (Field field : schema.fields()) {
      Object value = original.getWithoutDefault(field.name());
      if (value != null) {
        copy.put(field, value);
      }
    }
    return copy;
  }
}
