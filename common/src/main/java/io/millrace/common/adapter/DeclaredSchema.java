package io.millrace.common.adapter;

import io.millrace.common.config.Node;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/** A read's {@code schema}: a type for each field, an object of them, or a list of one. */
final class DeclaredSchema {
  private enum Type {
    STRING,
    INT64,
    FLOAT64,
    BOOLEAN
  }

  private DeclaredSchema() {}

  static Schema parse(Node node) {
    if (node.value() instanceof Map) {
      SchemaBuilder struct = SchemaBuilder.struct().optional();
      node.fields().forEach((name, field) -> struct.field(name, parse(field)));
      return struct.build();
    }
    if (node.value() instanceof List<?> items && items.size() == 1) {
      return SchemaBuilder.array(parse(node.items().get(0))).optional().build();
    }
    return switch (node.choice(Type.class)) {
      case STRING -> Schema.OPTIONAL_STRING_SCHEMA;
      case INT64 -> Schema.OPTIONAL_INT64_SCHEMA;
      case FLOAT64 -> Schema.OPTIONAL_FLOAT64_SCHEMA;
      case BOOLEAN -> Schema.OPTIONAL_BOOLEAN_SCHEMA;
    };
  }
}
