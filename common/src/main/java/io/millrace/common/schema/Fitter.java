package io.millrace.common.schema;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.value.CompactMap;
import io.millrace.common.value.FieldException;
import io.millrace.common.value.Members;
import io.millrace.common.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Puts values under one schema, which it looks at once and not for each value. */
final class Fitter {
  private final Schema schema;
  private final @Nullable Class<?> fitsAsItIs;
  private final Field[] fields;
  private final Field[] slots;
  // For a struct's fields, a list's items, or a map's keys and values.
  private final Fitter[] parts;

  Fitter(Schema schema) {
    this.schema = schema;
    fitsAsItIs = Scalars.plainClass(schema);
    fields =
        schema.type() == Schema.Type.STRUCT ? schema.fields().toArray(Field[]::new) : new Field[0];
    slots = StructFiller.slots(List.of(fields));
    Stream<Schema> inner =
        switch (schema.type()) {
          case ARRAY -> Stream.of(schema.valueSchema());
          case MAP -> Stream.of(schema.keySchema(), schema.valueSchema());
          default -> Stream.of(fields).map(Field::schema);
        };
    parts = inner.map(Fitter::new).toArray(Fitter[]::new);
  }

  /** The value as the schema's Java types: objects become structs, and absent fields null. */
  Object fit(Object value) {
    StructFiller filler = new StructFiller();
    Object fitted = convert(value, filler);
    filler.finish();
    return fitted;
  }

  private Object fit(Object value, StructFiller filler) {
    return value.getClass() == fitsAsItIs ? value : convert(value, filler);
  }

  private Object convert(Object value, StructFiller filler) {
    Schema.Type type = schema.type();
    if (type == Schema.Type.STRUCT && Members.isObject(value)) {
      return value instanceof Struct struct && struct.schema() == schema
          ? struct
          : struct(value, filler);
    }
    if (type == Schema.Type.ARRAY && value instanceof List<?> items) {
      List<@Nullable Object> copy = new ArrayList<>(items.size());
      items.forEach(item -> copy.add(item == null ? null : parts[0].fit(item, filler)));
      return copy;
    }
    if (type == Schema.Type.MAP && value instanceof Map<?, ?> entries) {
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      entries.forEach(
          (key, item) ->
              copy.put(
                  key == null ? null : parts[0].fit(key),
                  item == null ? null : parts[1].fit(item, filler)));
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

  private Struct struct(Object owner, StructFiller filler) {
    Struct struct = filler.create(schema, fields.length);
    for (int i = 0; i < fields.length; i++) {
      String name = fields[i].name();
      Object value = owner instanceof CompactMap map ? map.find(name, i) : Members.get(owner, name);
      if (value != null && value != Members.ABSENT) {
        try {
          filler.put(struct, slots[i], parts[i].fit(value, filler));
        } catch (IllegalArgumentException e) {
          throw FieldException.in(name, e);
        }
      }
    }
    return struct;
  }
}
