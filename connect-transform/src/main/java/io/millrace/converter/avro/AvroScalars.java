package io.millrace.converter.avro;

import static java.util.Objects.requireNonNullElse;

import io.millrace.converter.data.Kind;
import io.millrace.converter.data.Scalars;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The Avro type of each scalar type of Connect's. */
final class AvroScalars {
  private AvroScalars() {}

  /** {@code claim} gives a free name to an enum or a fixed. */
  static Schema of(
      org.apache.kafka.connect.data.Schema connect, boolean enums, UnaryOperator<String> claim) {
    Map<String, String> parameters = requireNonNullElse(connect.parameters(), Map.of());
    return switch (Kind.of(connect)) {
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case INT8, INT16, INT32, DATE, TIME -> Schema.create(Schema.Type.INT);
      case INT64, TIMESTAMP -> Schema.create(Schema.Type.LONG);
      case FLOAT32 -> Schema.create(Schema.Type.FLOAT);
      case FLOAT64 -> Schema.create(Schema.Type.DOUBLE);
      case STRING -> {
        String name = enums ? parameters.get(Conventions.ENUM) : null;
        yield name == null
            ? Schema.create(Schema.Type.STRING)
            : Schema.createEnum(claim.apply(name), null, null, symbols(parameters));
      }
      case BYTES -> bytes(connect.name(), parameters, claim);
      case DECIMAL -> {
        Schema decimal = bytes(connect.name(), parameters, claim);
        int scale = Scalars.scale(connect);
        String precision = parameters.get(Conventions.PRECISION);
        decimal.addProp("scale", scale);
        decimal.addProp(
            "precision",
            precision == null
                ? Math.max(Conventions.DEFAULT_PRECISION, scale)
                : Integer.parseInt(precision));
        yield decimal;
      }
      case ARRAY, MAP, STRUCT -> throw new IllegalArgumentException(connect + " is no scalar");
    };
  }

  static @Nullable String logicalType(org.apache.kafka.connect.data.Schema connect) {
    return switch (Kind.of(connect)) {
      case DECIMAL -> "decimal";
      case DATE -> "date";
      case TIME -> "time-millis";
      case TIMESTAMP -> "timestamp-millis";
      default -> Scalars.parameter(connect, Conventions.OTHER_LOGICAL_TYPE);
    };
  }

  private static Schema bytes(
      @Nullable String connectName, Map<String, String> parameters, UnaryOperator<String> claim) {
    String size = parameters.get(Conventions.FIXED_SIZE);
    if (size == null) {
      return Schema.create(Schema.Type.BYTES);
    }
    String name =
        parameters.getOrDefault(
            Conventions.FIXED_NAME, requireNonNullElse(connectName, "Fixed" + size));
    return Schema.createFixed(claim.apply(name), null, null, Integer.parseInt(size));
  }

  private static List<String> symbols(Map<String, String> parameters) {
    return parameters.entrySet().stream()
        .filter(parameter -> parameter.getKey().startsWith(Conventions.ENUM + "."))
        .map(Map.Entry::getValue)
        .toList();
  }
}
