package io.millrace.converter.avro;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.value.Numbers;
import io.millrace.converter.data.Kind;
import io.millrace.converter.data.Scalars;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.jspecify.annotations.Nullable;

/** The Connect type of each scalar type of Avro's, and what any type says about itself. */
final class ConnectScalars {
  private static final Pattern UNNAMED =
      Pattern.compile(Pattern.quote(Conventions.UNNAMED) + "\\d*");

  private ConnectScalars() {}

  static SchemaBuilder of(Schema avro) {
    SchemaBuilder connect = SchemaBuilder.type(type(avro));
    String logicalType = avro.getProp(Conventions.LOGICAL_TYPE);
    String logicalName = logicalName(connect.type(), requireNonNullElse(logicalType, ""));
    if (Decimal.LOGICAL_NAME.equals(logicalName)) {
      connect.parameter(Decimal.SCALE_FIELD, String.valueOf(number(avro, "scale", 0)));
      int precision = number(avro, "precision", Conventions.DEFAULT_PRECISION);
      if (precision != Conventions.DEFAULT_PRECISION) {
        connect.parameter(Conventions.PRECISION, String.valueOf(precision));
      }
    } else if (logicalName == null && logicalType != null) {
      // Connect's timestamp would lose microseconds, so the value stays a number.
      connect.parameter(Conventions.OTHER_LOGICAL_TYPE, logicalType);
    }
    if (avro.getType() == Schema.Type.FIXED) {
      connect.parameter(Conventions.FIXED_SIZE, String.valueOf(avro.getFixedSize()));
      if (logicalName != null && !logicalName.equals(avro.getFullName())) {
        connect.parameter(Conventions.FIXED_NAME, avro.getFullName());
      }
    } else if (avro.getType() == Schema.Type.ENUM) {
      connect.parameter(Conventions.ENUM, avro.getFullName());
      avro.getEnumSymbols()
          .forEach(symbol -> connect.parameter(Conventions.ENUM + "." + symbol, symbol));
    }
    if (logicalName != null) {
      connect.name(logicalName).version(number(avro, Conventions.VERSION, 1));
    }
    return describe(connect, avro);
  }

  /** Adds the name, version and parameters, of a type of any kind. */
  static SchemaBuilder describe(SchemaBuilder connect, Schema avro) {
    String name = avro.getProp(Conventions.NAME);
    if (name == null && isNamed(avro) && !UNNAMED.matcher(avro.getFullName()).matches()) {
      name = avro.getFullName();
    }
    if (name != null && connect.name() == null) {
      connect.name(name);
    }
    if (avro.getObjectProp(Conventions.VERSION) instanceof Integer version) {
      connect.version(version);
    }
    if (avro.getObjectProp(Conventions.PARAMETERS) instanceof Map<?, ?> parameters) {
      parameters.forEach(
          (key, value) -> connect.parameter(String.valueOf(key), String.valueOf(value)));
    }
    return connect;
  }

  static boolean isNamed(Schema avro) {
    Schema.Type type = avro.getType();
    return type == Schema.Type.RECORD || type == Schema.Type.ENUM || type == Schema.Type.FIXED;
  }

  static int number(Schema avro, String property, int ifAbsent) {
    Object value = avro.getObjectProp(property);
    return value == null
        ? ifAbsent
        : (int) Scalars.checkRange(Kind.INT32, Numbers.whole(value.toString()));
  }

  private static org.apache.kafka.connect.data.Schema.Type type(Schema avro) {
    SchemaBuilder plain =
        switch (avro.getType()) {
          case BOOLEAN -> SchemaBuilder.bool();
          case INT ->
              switch (requireNonNullElse(avro.getProp(Conventions.SMALL_INT), "")) {
                case "int8" -> SchemaBuilder.int8();
                case "int16" -> SchemaBuilder.int16();
                default -> SchemaBuilder.int32();
              };
          case LONG -> SchemaBuilder.int64();
          case FLOAT -> SchemaBuilder.float32();
          case DOUBLE -> SchemaBuilder.float64();
          case BYTES, FIXED -> SchemaBuilder.bytes();
          // Connect has no type for a field that is always null; optional text holds it.
          case STRING, ENUM, NULL -> SchemaBuilder.string();
          case RECORD, ARRAY, MAP, UNION ->
              throw new IllegalArgumentException(avro.getType() + " is no scalar");
        };
    return plain.type();
  }

  /** A logical type on the wrong underlying type does not count, as Avro's specification says. */
  private static @Nullable String logicalName(
      org.apache.kafka.connect.data.Schema.Type type, String logicalType) {
    return switch (type.getName() + " " + logicalType) {
      case "bytes decimal" -> Decimal.LOGICAL_NAME;
      case "int32 date" -> Date.LOGICAL_NAME;
      case "int32 time-millis" -> Time.LOGICAL_NAME;
      case "int64 timestamp-millis" -> Timestamp.LOGICAL_NAME;
      default -> null;
    };
  }
}
