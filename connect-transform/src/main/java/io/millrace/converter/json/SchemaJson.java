package io.millrace.converter.json;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.millrace.common.config.Suggestions;
import io.millrace.common.value.FieldException;
import io.millrace.common.value.Values;
import io.millrace.converter.data.Defaults;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** A Connect schema as the envelope spells it. */
final class SchemaJson {
  // Decimals, so that a default keeps its digits and its scale until its type is known.
  private static final ObjectMapper MAPPER =
      JsonMapper.builder(ValueReader.PARSERS.copy())
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();
  private static final Map<String, Schema.Type> TYPES =
      Stream.of(Schema.Type.values())
          .collect(Collectors.toUnmodifiableMap(SchemaJson::typeName, type -> type));

  private SchemaJson() {}

  /** Whether a map is written as an object; any other is a list of pairs. */
  static boolean hasTextKeys(Schema map) {
    return map.keySchema() != null && map.keySchema().type() == Schema.Type.STRING;
  }

  /** The order of the keys is Kafka's: a record's key picks its partition by its bytes. */
  static Map<String, @Nullable Object> describe(Schema schema, TypedWriters writers) {
    Map<String, @Nullable Object> keys = new LinkedHashMap<>();
    keys.put("type", typeName(schema.type()));
    switch (schema.type()) {
      case ARRAY -> keys.put("items", describeIfAny(schema.valueSchema(), writers));
      case MAP -> {
        keys.put("keys", describeIfAny(schema.keySchema(), writers));
        keys.put("values", describeIfAny(schema.valueSchema(), writers));
      }
      case STRUCT ->
          keys.put(
              "fields", schema.fields().stream().map(field -> describe(field, writers)).toList());
      default -> {}
    }
    keys.put("optional", schema.isOptional());
    putIfSet(keys, "name", schema.name());
    putIfSet(keys, "version", schema.version());
    putIfSet(keys, "doc", schema.doc());
    putIfSet(keys, "parameters", schema.parameters());
    if (schema.defaultValue() != null) {
      keys.put("default", new SchemalessWriter.Typed(writers.of(schema, 0), Defaults.of(schema)));
    }
    return keys;
  }

  private static Object describe(Field field, TypedWriters writers) {
    Map<String, @Nullable Object> keys = describe(field.schema(), writers);
    keys.put("field", field.name());
    return keys;
  }

  static @Nullable Object describeIfAny(@Nullable Schema schema, TypedWriters writers) {
    return schema == null ? null : describe(schema, writers);
  }

  static @Nullable Schema parse(byte[] json, TypedReaders readers) throws IOException {
    return read(MAPPER.readValue(json, Object.class), readers);
  }

  private static @Nullable Schema read(@Nullable Object json, TypedReaders readers)
      throws IOException {
    if (json == null) {
      return null;
    }
    if (!(json instanceof Map<?, ?> keys) || !(keys.get("type") instanceof String type)) {
      throw new DataException("a schema must be an object with a 'type'");
    }
    SchemaBuilder builder = builder(type, keys, readers);
    if (Boolean.TRUE.equals(keys.get("optional"))) {
      builder.optional();
    }
    if (keys.get("name") instanceof String name) {
      builder.name(name);
    }
    if (keys.get("version") instanceof Integer version) {
      builder.version(version);
    }
    if (keys.get("doc") instanceof String doc) {
      builder.doc(doc);
    }
    if (keys.get("parameters") instanceof Map<?, ?> parameters) {
      parameters.forEach(
          (name, value) ->
              builder.parameter((String) name, text(value, "parameter '" + name + "'")));
    }
    Schema schema = builder.build();
    if (keys.get("default") == null) {
      return schema;
    }
    byte[] value = MAPPER.writeValueAsBytes(keys.get("default"));
    return Defaults.attach(schema, readers.of(schema).read(value, 0, value.length));
  }

  private static SchemaBuilder builder(String typeName, Map<?, ?> keys, TypedReaders readers)
      throws IOException {
    Schema.Type type = TYPES.get(typeName);
    if (type == null) {
      throw new DataException(
          "unknown schema type "
              + Values.describe(typeName)
              + "; "
              + Suggestions.hint(typeName, TYPES.keySet()));
    }
    return switch (type) {
      case ARRAY -> SchemaBuilder.array(part(keys, "items", readers));
      case MAP -> SchemaBuilder.map(part(keys, "keys", readers), part(keys, "values", readers));
      case STRUCT -> struct(keys.get("fields"), readers);
      default -> SchemaBuilder.type(type);
    };
  }

  private static SchemaBuilder struct(@Nullable Object fields, TypedReaders readers)
      throws IOException {
    if (!(fields instanceof List<?> members)) {
      throw new DataException("a struct's schema needs a list of 'fields'");
    }
    SchemaBuilder struct = SchemaBuilder.struct();
    for (Object member : members) {
      String name = text(member instanceof Map<?, ?> keys ? keys.get("field") : null, "'field'");
      try {
        struct.field(name, read(member, readers));
      } catch (DataException | IllegalArgumentException e) {
        throw FieldException.in(name, e);
      }
    }
    return struct;
  }

  private static Schema part(Map<?, ?> keys, String name, TypedReaders readers) throws IOException {
    Schema part = read(keys.get(name), readers);
    if (part == null) {
      throw new DataException("a schema of type " + keys.get("type") + " needs '" + name + "'");
    }
    return part;
  }

  private static String text(@Nullable Object value, String what) {
    if (value instanceof String text) {
      return text;
    }
    throw new DataException("a schema's " + what + " must be text, not " + Values.describe(value));
  }

  private static void putIfSet(
      Map<String, @Nullable Object> keys, String key, @Nullable Object value) {
    if (value != null) {
      keys.put(key, value);
    }
  }

  private static String typeName(Schema.Type type) {
    return switch (type) {
      case FLOAT32 -> "float";
      case FLOAT64 -> "double";
      default -> type.getName();
    };
  }
}
