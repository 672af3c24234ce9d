package io.millrace.common.schema;

import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** The schemas that transforms give, and copies of the ones that they receive. */
public final class Schemas {
  /** ISO text, since Connect's own Timestamp ends at milliseconds. */
  public static final Schema TIMESTAMP = text("io.debezium.time.ZonedTimestamp");

  /** ISO text, since Connect's own Time ends at milliseconds. */
  public static final Schema TIME = text("io.millrace.time.LocalTime");

  public static final Schema DATE = org.apache.kafka.connect.data.Date.builder().optional().build();

  private Schemas() {}

  public static Schema decimal(int scale) {
    return Decimal.builder(scale).optional().build();
  }

  public static Schema list(Schema item) {
    return SchemaBuilder.array(item).optional().build();
  }

  public static boolean is(@Nullable Schema schema, Schema.Type type) {
    return schema != null && schema.type() == type;
  }

  /** The scale of a decimal; 0 for any other schema. */
  public static int scale(@Nullable Schema schema) {
    return schema != null && isDecimal(schema)
        ? Integer.parseInt(schema.parameters().getOrDefault(Decimal.SCALE_FIELD, "0"))
        : 0;
  }

  /** The schema with no default at any depth: a converter would put one in place of a null. */
  public static Schema copy(Schema schema, boolean optional) {
    SchemaBuilder copy =
        switch (schema.type()) {
          case ARRAY -> SchemaBuilder.array(copy(schema.valueSchema()));
          case MAP -> SchemaBuilder.map(copy(schema.keySchema()), copy(schema.valueSchema()));
          default -> SchemaBuilder.type(schema.type());
        };
    if (schema.type() == Schema.Type.STRUCT) {
      schema.fields().forEach(field -> copy.field(field.name(), copy(field.schema())));
    }
    copy.name(schema.name()).version(schema.version()).doc(schema.doc());
    if (schema.parameters() != null) {
      copy.parameters(schema.parameters());
    }
    Schema built = (optional ? copy.optional() : copy).build();
    // A struct under the very same schema can be passed on without being copied.
    return built.equals(schema) ? schema : built;
  }

  static boolean isDecimal(Schema schema) {
    return Decimal.LOGICAL_NAME.equals(schema.name());
  }

  private static Schema copy(Schema schema) {
    return copy(schema, schema.isOptional());
  }

  private static Schema text(String name) {
    return SchemaBuilder.string().name(name).version(1).optional().build();
  }
}
