package io.millrace.converter.data;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Connect's types and its logical types in one list, so that one switch covers them all. */
public enum Kind {
  BOOLEAN,
  INT8,
  INT16,
  INT32,
  INT64,
  FLOAT32,
  FLOAT64,
  STRING,
  BYTES,
  DECIMAL,
  DATE,
  TIME,
  TIMESTAMP,
  ARRAY,
  MAP,
  STRUCT;

  public static Kind of(Schema schema) {
    return switch (requireNonNullElse(schema.name(), "")) {
      case Decimal.LOGICAL_NAME -> DECIMAL;
      case Date.LOGICAL_NAME -> DATE;
      case Time.LOGICAL_NAME -> TIME;
      case Timestamp.LOGICAL_NAME -> TIMESTAMP;
      default -> valueOf(schema.type().name());
    };
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The error for a value that is not of this kind. */
  public DataException mismatch(@Nullable Object found) {
    return new DataException(
        "expected "
            + label()
            + ", found "
            + (found == null ? "null" : "a value of class " + found.getClass().getName()));
  }

  /** The value as the class that stands for this kind. */
  public <T> T cast(Class<T> type, Object value) {
    if (!type.isInstance(value)) {
      throw mismatch(value);
    }
    return type.cast(value);
  }
}
