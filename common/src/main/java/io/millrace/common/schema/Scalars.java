package io.millrace.common.schema;

import static java.util.Objects.requireNonNull;

import io.millrace.common.value.IsoTimes;
import io.millrace.common.value.Numbers;
import io.millrace.common.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.function.Function;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.jspecify.annotations.Nullable;

/** Which scalar schema holds a value exactly, and as what Java type. */
final class Scalars {

  private static final Schema MILLIS = Timestamp.builder().optional().build();

  private Scalars() {}

  /** The schema that a value has by itself. */
  static Schema of(Object value) {
    if (value instanceof BigDecimal || value instanceof BigInteger) {
      return Schemas.decimal(scale(value));
    }
    if (value instanceof Number) {
      return isWhole(value) ? Schema.OPTIONAL_INT64_SCHEMA : Schema.OPTIONAL_FLOAT64_SCHEMA;
    }
    if (value instanceof Boolean) {
      return Schema.OPTIONAL_BOOLEAN_SCHEMA;
    }
    if (value instanceof byte[] || value instanceof ByteBuffer) {
      return Schema.OPTIONAL_BYTES_SCHEMA;
    }
    return value instanceof Date ? MILLIS : Schema.OPTIONAL_STRING_SCHEMA;
  }

  /** The next schema after one that is too narrow: int64, float64, decimal, and at last string. */
  static Schema wider(Schema schema, Object value) {
    if (!(value instanceof Number) || !isNumeric(schema)) {
      return Schema.OPTIONAL_STRING_SCHEMA;
    }
    boolean floats = schema.type() == Schema.Type.FLOAT32 || schema.type() == Schema.Type.FLOAT64;
    if (!Schemas.isDecimal(schema) && !(value instanceof BigDecimal)) {
      if (!floats && whole(value) != null) {
        return Schema.OPTIONAL_INT64_SCHEMA;
      }
      if (floating(value) != null) {
        return Schema.OPTIONAL_FLOAT64_SCHEMA;
      }
    }
    return decimal(value) == null
        ? Schema.OPTIONAL_STRING_SCHEMA
        : Schemas.decimal(Math.max(Schemas.scale(schema), scale(value)));
  }

  static boolean isNumeric(Schema schema) {
    return switch (schema.type()) {
      case INT8, INT16, INT32, INT64, FLOAT32, FLOAT64 -> schema.name() == null;
      default -> Schemas.isDecimal(schema);
    };
  }

  /** A class of which {@link #convert} leaves every value as it is, if there is one. */
  static @Nullable Class<?> plainClass(Schema schema) {
    if (isLogical(schema)) {
      return null;
    }
    return switch (schema.type()) {
      case STRING -> String.class;
      case BOOLEAN -> Boolean.class;
      case INT64 -> Long.class;
      case INT32 -> Integer.class;
      case FLOAT64 -> Double.class;
      default -> null;
    };
  }

  /** The value as the schema's Java type, or null where that would change it. */
  static @Nullable Object convert(Schema schema, Object value) {
    if (isLogical(schema)) {
      return Schemas.isDecimal(schema)
          ? scaled(value, Schemas.scale(schema))
          : date(schema.name(), value);
    }
    return switch (schema.type()) {
      case STRING -> Values.text(value);
      case BOOLEAN -> value instanceof Boolean ? value : null;
      case INT64 -> whole(value);
      case INT32 -> value instanceof Integer ? value : narrow(value, Long::intValue);
      case INT16 -> narrow(value, Long::shortValue);
      case INT8 -> narrow(value, Long::byteValue);
      case FLOAT64 -> floating(value);
      case FLOAT32 -> single(value);
      case BYTES -> bytes(value);
      case ARRAY, MAP, STRUCT -> null;
    };
  }

  private static boolean isLogical(Schema schema) {
    return schema.name() != null && schema.name().startsWith("org.apache.kafka.connect.data.");
  }

  private static boolean isWhole(Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }

  private static @Nullable Long whole(Object value) {
    if (value instanceof Long number) {
      return number;
    }
    if (isWhole(value)) {
      return ((Number) value).longValue();
    }
    BigDecimal number = scaled(value, 0);
    return number != null && number.unscaledValue().bitLength() < Long.SIZE
        ? number.longValue()
        : null;
  }

  private static @Nullable Number narrow(Object value, Function<Long, Number> cast) {
    Long number = whole(value);
    if (number == null) {
      return null;
    }
    Number narrow = cast.apply(number);
    return narrow.longValue() == number ? narrow : null;
  }

  private static @Nullable Double floating(Object value) {
    if (value instanceof Double number) {
      return number;
    }
    if (value instanceof Float) {
      return Double.valueOf(value.toString());
    }
    BigDecimal number = decimal(value);
    return number != null && Numbers.fitsDouble(number) ? number.doubleValue() : null;
  }

  private static @Nullable Float single(Object value) {
    Double number = floating(value);
    return number != null && number.equals(floating(number.floatValue()))
        ? number.floatValue()
        : null;
  }

  private static @Nullable BigDecimal decimal(Object value) {
    boolean floats = value instanceof Double || value instanceof Float;
    if (!(value instanceof Number number) || (floats && !Double.isFinite(number.doubleValue()))) {
      return null;
    }
    return Numbers.bounded(number);
  }

  private static int scale(Object value) {
    return Math.max(0, requireNonNull(decimal(value)).scale());
  }

  private static @Nullable BigDecimal scaled(Object value, int scale) {
    if (value instanceof BigDecimal number && number.scale() == scale) {
      return number;
    }
    BigDecimal number = decimal(value);
    BigDecimal scaled = number == null ? null : number.setScale(scale, RoundingMode.DOWN);
    return scaled != null && scaled.compareTo(number) == 0 ? scaled : null;
  }

  private static @Nullable Object bytes(Object value) {
    try {
      return value instanceof String || value instanceof byte[] || value instanceof ByteBuffer
          ? Values.bytes(value)
          : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  private static @Nullable Date date(String logicalName, Object value) {
    if (!(value instanceof String text)) {
      return value instanceof Date date ? date : null;
    }
    boolean isTime = logicalName.equals(Time.LOGICAL_NAME);
    Instant instant = instant(isTime ? "1970-01-01T" + text : text);
    ChronoUnit unit =
        isTime || logicalName.equals(Timestamp.LOGICAL_NAME) ? ChronoUnit.MILLIS : ChronoUnit.DAYS;
    return instant != null && instant.truncatedTo(unit).equals(instant) ? Date.from(instant) : null;
  }

  static @Nullable Instant instant(String text) {
    try {
      return IsoTimes.parse(text, ZoneOffset.UTC).toInstant();
    } catch (IllegalArgumentException e) {
      return null;
    }
  }
}
