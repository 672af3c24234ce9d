package io.millrace.common.value;

import java.math.BigDecimal;

/** Conversions between numbers and text that keep the value. */
public final class Numbers {
  // Written out in full, 1e999999999 would take a gigabyte.
  private static final int MAX_DIGITS = 1000;

  private Numbers() {}

  /** Whether the nearest double prints as this value. */
  public static boolean fitsDouble(BigDecimal number) {
    double nearest = number.doubleValue();
    return Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(number) == 0;
  }

  /** The number in plain digits, without an exponent unless it is absurdly large or small. */
  public static String text(Number number) {
    if (number instanceof BigDecimal decimal) {
      return Math.abs((long) decimal.scale()) <= MAX_DIGITS
          ? decimal.toPlainString()
          : decimal.toString();
    }
    String text = number.toString();
    return text.indexOf('E') < 0 ? text : new BigDecimal(text).stripTrailingZeros().toPlainString();
  }

  /** The value that a number prints as, or that a text spells. */
  public static BigDecimal decimal(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal;
    }
    if (value instanceof Long number) {
      return BigDecimal.valueOf(number);
    }
    String text = Values.text(value).strip();
    checkDigits(text.length());
    try {
      return new BigDecimal(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(Values.describe(value) + " is not a number", e);
    }
  }

  /** As {@link #decimal}, for arithmetic, which would write out all the digits of an exponent. */
  public static BigDecimal bounded(Object value) {
    BigDecimal number = decimal(value);
    checkDigits(Math.abs((long) number.scale()));
    return number;
  }

  /** The value as a whole number of 64 bits, or an error. */
  public static long whole(Object value) {
    if (value instanceof Long number) {
      return number;
    }
    try {
      return decimal(value).longValueExact();
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          Values.describe(value) + " is not a whole number of at most 64 bits", e);
    }
  }

  public static void checkDigits(long count) {
    if (count > MAX_DIGITS) {
      throw new IllegalArgumentException("a number is past the limit of " + MAX_DIGITS + " digits");
    }
  }
}
