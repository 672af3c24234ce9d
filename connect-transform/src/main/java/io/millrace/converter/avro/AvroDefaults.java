package io.millrace.converter.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.millrace.converter.data.Kind;
import io.millrace.converter.data.Scalars;
import java.math.BigDecimal;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.avro.JsonProperties;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Default values, which an Avro schema spells in JSON. */
final class AvroDefaults {
  private AvroDefaults() {}

  /**
   * A Connect value as the JSON of a default: bytes as text, logical types as what they rest on.
   */
  static Object json(Schema schema, @Nullable Object value, Naming naming) {
    if (value == null) {
      return JsonProperties.NULL_VALUE;
    }
    Kind kind = Kind.of(schema);
    return switch (kind) {
      case BOOLEAN, INT32, INT64, FLOAT32, FLOAT64, STRING -> value;
      case INT8, INT16 -> ((Number) value).intValue();
      case BYTES -> new String(Scalars.bytes(value), ISO_8859_1);
      case DECIMAL -> {
        BigDecimal number = Scalars.rescale((BigDecimal) value, Scalars.scale(schema));
        String size = Scalars.parameter(schema, Conventions.FIXED_SIZE);
        yield new String(
            ScalarCodec.unscaled(number, size == null ? -1 : Integer.parseInt(size)), ISO_8859_1);
      }
      case DATE, TIME -> (int) Scalars.toWhole(kind, (Date) value);
      case TIMESTAMP -> Scalars.toWhole(kind, (Date) value);
      case ARRAY ->
          ((List<?>) value).stream().map(item -> json(schema.valueSchema(), item, naming)).toList();
      case MAP -> map(schema, (Map<?, ?>) value, naming);
      case STRUCT -> {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (Field field : schema.fields()) {
          fields.put(
              naming.legal(field.name()),
              json(field.schema(), ((Struct) value).get(field), naming));
        }
        yield fields;
      }
    };
  }

  private static Object map(Schema schema, Map<?, ?> entries, Naming naming) {
    Map<Object, Object> json = new LinkedHashMap<>();
    entries.forEach(
        (key, value) ->
            json.put(
                json(schema.keySchema(), key, naming), json(schema.valueSchema(), value, naming)));
    if (AvroSchemas.hasAvroKeys(schema)) {
      return json;
    }
    return json.entrySet().stream()
        .map(entry -> new TreeMap<>(Map.of("key", entry.getKey(), "value", entry.getValue())))
        .toList();
  }
}
