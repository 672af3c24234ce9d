package io.millrace.common.sql.type;

import static java.util.Objects.requireNonNullElse;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Date;
import java.util.EnumSet;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;

/** What a new column has to hold. */
public enum ValueKind {
  BOOLEAN,
  INT16,
  INT32,
  INT64,
  FLOAT32,
  FLOAT64,
  DECIMAL,
  /** A number without a schema: that one was whole says nothing of the next. */
  NUMBER,
  TEXT,
  BYTES,
  UUID,
  DATE,
  TIME,
  ZONED_TIME,
  /** A date and a time of day, in no zone. */
  LOCAL_TIMESTAMP,
  TIMESTAMP,
  INTERVAL,
  JSON;

  static final String DECIMAL_NAME = "io.millrace.data.Decimal";
  static final String DATE_NAME = "io.millrace.time.LocalDate";
  static final String LOCAL_TIMESTAMP_NAME = "io.millrace.time.LocalDateTime";

  public static ValueKind of(Schema schema) {
    ValueKind logical =
        switch (requireNonNullElse(schema.name(), "")) {
          case Decimal.LOGICAL_NAME, DECIMAL_NAME, "io.debezium.data.VariableScaleDecimal" ->
              DECIMAL;
          case org.apache.kafka.connect.data.Date.LOGICAL_NAME,
              DATE_NAME,
              "io.debezium.time.Date",
              "io.debezium.time.IsoDate" ->
              DATE;
          case Time.LOGICAL_NAME,
              "io.millrace.time.LocalTime",
              "io.debezium.time.Time",
              "io.debezium.time.MicroTime",
              "io.debezium.time.NanoTime",
              "io.debezium.time.IsoTime" ->
              TIME;
          case "io.debezium.time.ZonedTime" -> ZONED_TIME;
          case LOCAL_TIMESTAMP_NAME,
              "io.debezium.time.Timestamp",
              "io.debezium.time.MicroTimestamp",
              "io.debezium.time.NanoTimestamp",
              "io.debezium.time.IsoTimestamp" ->
              LOCAL_TIMESTAMP;
          case Timestamp.LOGICAL_NAME, "io.debezium.time.ZonedTimestamp" -> TIMESTAMP;
          case "io.debezium.time.MicroDuration", "io.debezium.time.Interval" -> INTERVAL;
          case "io.debezium.data.Uuid" -> UUID;
          case "io.debezium.data.Json" -> JSON;
          case "io.debezium.data.Bits" -> TEXT;
          default -> null;
        };
    if (logical != null) {
      return logical;
    }
    return switch (schema.type()) {
      case BOOLEAN -> BOOLEAN;
      case INT8, INT16 -> INT16;
      case INT32 -> INT32;
      case INT64 -> INT64;
      case FLOAT32 -> FLOAT32;
      case FLOAT64 -> FLOAT64;
      case STRING -> TEXT;
      case BYTES -> BYTES;
      case ARRAY, MAP, STRUCT -> JSON;
    };
  }

  /** A kind that holds the values of both. */
  public ValueKind widenedFor(ValueKind other) {
    if (other == this) {
      return this;
    }
    Set<ValueKind> both = EnumSet.of(this, other);
    if (EnumSet.range(INT16, INT64).containsAll(both)) {
      return Collections.max(both);
    }
    return EnumSet.range(INT16, NUMBER).containsAll(both) ? NUMBER : TEXT;
  }

  public static ValueKind ofSchemaless(Object value) {
    if (value instanceof Number) {
      return NUMBER;
    }
    if (value instanceof Boolean) {
      return BOOLEAN;
    }
    if (value instanceof byte[] || value instanceof ByteBuffer) {
      return BYTES;
    }
    if (value instanceof Date) {
      return TIMESTAMP;
    }
    return value instanceof String ? TEXT : JSON;
  }
}
