package io.millrace.common.schema;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.value.FieldException;
import io.millrace.common.value.Members;
import io.millrace.common.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Puts values under a schema. */
final class Structs {
  private Structs() {}

  /** The value as the schema's Java types: objects become structs, and absent fields null. */
  static Object fit(Schema schema, Object value) {
    Schema.Type type = schema.type();
    if (type == Schema.Type.STRUCT && Members.isObject(value)) {
      return value instanceof Struct struct && struct.schema() == schema
          ? struct
          : struct(schema, value);
    }
    if (type == Schema.Type.ARRAY && value instanceof List<?> items) {
      List<@Nullable Object> copy = new ArrayList<>(items.size());
      items.forEach(item -> copy.add(item == null ? null : fit(schema.valueSchema(), item)));
      return copy;
    }
    if (type == Schema.Type.MAP && value instanceof Map<?, ?> entries) {
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      entries.forEach(
          (key, item) ->
              copy.put(
                  key == null ? null : fit(schema.keySchema(), key),
                  item == null ? null : fit(schema.valueSchema(), item)));
      return copy;
    }
    Object converted = Scalars.convert(schema, value);
    if (converted == null) {
      throw new IllegalArgumentException(
          Values.describe(value)
              + " does not fit "
              + requireNonNullElse(schema.name(), type.getName()));
    }
    return converted;
  }

  private static Struct struct(Schema schema, Object owner) {
    Struct struct = new Struct(schema);
    for (Field field : schema.fields()) {
      Object value = Members.get(owner, field.name());
      if (value != null && value != Members.ABSENT) {
        try {
          struct.put(field, fit(field.schema(), value));
        } catch (IllegalArgumentException e) {
          throw FieldException.in(field.name(), e);
        }
      }
    }
    return struct;
  }
}
