package io.millrace.common.sql;

import java.nio.ByteBuffer;
import java.util.Date;
import java.util.Map;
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
  DATE,
  TIME,
  TIMESTAMP,
  JSON;

  private static final Map<String, ValueKind> LOGICAL =
      Map.of(
          Decimal.LOGICAL_NAME,
          DECIMAL,
          org.apache.kafka.connect.data.Date.LOGICAL_NAME,
          DATE,
          Time.LOGICAL_NAME,
          TIME,
          Timestamp.LOGICAL_NAME,
          TIMESTAMP,
          "io.debezium.time.ZonedTimestamp",
          TIMESTAMP);

  public static ValueKind of(Schema schema) {
    ValueKind logical = schema.name() == null ? null : LOGICAL.get(schema.name());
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
