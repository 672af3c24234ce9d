package io.millrace.converter.data;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Between Connect's scalars and the numbers that stand for them: exactly, or with an error. */
@SuppressWarnings("JavaUtilDate") // Connect's logical types are Dates.
public final class Scalars {
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
  // Rescaling computes this power of ten, which for 1e999999999 would take minutes.
  private static final int MAX_RESCALE = 20_000;

  private Scalars() {}

  /** The integer, date, time or timestamp that a whole number stands for. */
  public static Object fromWhole(Kind kind, long number) {
    checkRange(kind, number);
    return switch (kind) {
      case INT8 -> (byte) number;
      case INT16 -> (short) number;
      case INT32 -> (int) number;
      case DATE -> new Date(number * DAY_MILLIS);
      case TIME, TIMESTAMP -> new Date(number);
      default -> number;
    };
  }

  /** Days for a date, and milliseconds for a time or a timestamp. */
  public static long toWhole(Kind kind, Date date) {
    if (kind != Kind.DATE) {
      return checkRange(kind, date.getTime());
    }
    if (date.getTime() % DAY_MILLIS != 0) {
      throw new DataException(Values.text(date) + " is not a date: it has a time of day");
    }
    return checkRange(kind, date.getTime() / DAY_MILLIS);
  }

  public static long checkRange(Kind kind, long number) {
    boolean fits =
        switch (kind) {
          case INT8 -> number == (byte) number;
          case INT16 -> number == (short) number;
          case INT32, DATE -> number == (int) number;
          case TIME -> number >= 0 && number <= DAY_MILLIS;
          default -> true;
        };
    if (!fits) {
      throw new DataException(number + " is out of range for " + kind.label());
    }
    return number;
  }

  public static byte[] bytes(Object value) {
    if (value instanceof byte[] || value instanceof ByteBuffer) {
      return Values.bytes(value);
    }
    throw Kind.BYTES.mismatch(value);
  }

  public static int scale(Schema decimal) {
    String scale = parameter(decimal, Decimal.SCALE_FIELD);
    try {
      return Integer.parseInt(requireNonNullElse(scale, ""));
    } catch (NumberFormatException e) {
      throw new DataException(
          "a decimal's schema needs a whole number as its parameter 'scale'", e);
    }
  }

  public static @Nullable String parameter(Schema schema, String name) {
    return schema.parameters() == null ? null : schema.parameters().get(name);
  }

  /** The same number at another scale: zeros come and go, and no other digit does. */
  public static BigDecimal rescale(BigDecimal number, int scale) {
    try {
      if (Math.abs((long) number.scale() - scale) > MAX_RESCALE) {
        throw new ArithmeticException("more than " + MAX_RESCALE + " places apart");
      }
      return number.setScale(scale, RoundingMode.UNNECESSARY);
    } catch (ArithmeticException e) {
      throw new DataException(Values.describe(number) + " does not fit a scale of " + scale, e);
    }
  }

  public static BigDecimal decimal(byte[] unscaled, int scale) {
    if (unscaled.length == 0) {
      throw new DataException("a decimal has no bytes");
    }
    return new BigDecimal(new BigInteger(unscaled), scale);
  }
}
