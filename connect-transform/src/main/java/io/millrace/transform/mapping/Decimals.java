package io.millrace.transform.mapping;

import io.millrace.common.value.Numbers;
import java.math.BigDecimal;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** How a decimal is given where there is no schema. None of the forms changes its value. */
public enum Decimals {
  /** {@link #DECIMAL} in a sink, where no converter follows; {@link #NUMBER} in a source. */
  AUTO,
  /** A {@link BigDecimal}, which Kafka's own JSON converter refuses without a schema. */
  DECIMAL,
  /** A Long or a Double where one has the same value, else text. */
  NUMBER,
  /** Plain digits as text. */
  TEXT;

  Decimals resolve(ConnectRecord<?> record) {
    if (this != AUTO) {
      return this;
    }
    return record instanceof SinkRecord ? DECIMAL : NUMBER;
  }

  /** Rewrites each decimal in a plain value. */
  @Nullable Object write(@Nullable Object value) {
    return this == DECIMAL
        ? value
        : Leaves.change(value, leaf -> leaf instanceof BigDecimal number ? write(number) : leaf);
  }

  private Object write(BigDecimal number) {
    if (this == NUMBER
        && number.scale() <= 0
        && number.precision() - number.scale() <= 19
        && number.toBigInteger().bitLength() < Long.SIZE) {
      return number.longValue();
    }
    if (this == NUMBER && Numbers.fitsDouble(number)) {
      return number.doubleValue();
    }
    return Numbers.text(number);
  }
}
