package io.millrace.transform.mapping;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.millrace.common.value.Numbers;
import io.millrace.common.value.Texts;
import io.millrace.common.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers as people write them, and never guesses what a comma or a point means. */
final class NumberReader {

  private static final int LONG_DIGITS = 18;
  private static final int DOUBLE_DIGITS = 15;
  private static final int DOUBLE_EXPONENT = 290;
  // None of these is a decimal mark anywhere, so they need no locale.
  private static final String NEUTRAL_GROUPING = " \u00A0\u202F\u2009'\u2019";
  private static final Pattern CURRENCY =
      Pattern.compile("(?<=^[-+(]?)\\p{Sc}\\h?|\\h?\\p{Sc}(?=[-)]?$)");
  private static final Pattern NEGATIVE = Pattern.compile("\\(([^-+]+)\\)|([^-+]+)-");

  private final @Nullable Locale locale;
  private final char point;
  private final Pattern form;

  NumberReader(@Nullable Locale locale) {
    DecimalFormatSymbols symbols =
        DecimalFormatSymbols.getInstance(requireNonNullElse(locale, Locale.ROOT));
    String grouping =
        "[" + NEUTRAL_GROUPING + (locale == null ? "" : symbols.getGroupingSeparator()) + "]";
    this.locale = locale;
    this.point = symbols.getDecimalSeparator();
    // Groups of two are India's lakh and crore. The last group always has three digits.
    String grouped =
        "[1-9]\\d{0,2}(?:G\\d{3})++|[1-9]\\d?(?:G\\d\\d)+G\\d{3}".replace("G", grouping);
    this.form =
        Pattern.compile(
            "([-+]?)(" + grouped + "|\\d*+)(?:[" + point + "](\\d*+))?([eE][-+]?\\d{1,9})?");
  }

  Long whole(Object value, int bits) {
    Long number;
    if (value instanceof Long given) {
      number = given;
    } else if (value instanceof Integer given) {
      number = given.longValue();
    } else {
      number = wholeOrNull(read(value), value);
    }
    if (number == null || (bits == Integer.SIZE && number != number.intValue())) {
      throw new IllegalArgumentException(
          Values.describe(value) + " is out of range for int" + bits);
    }
    return number;
  }

  Double floating(Object value) {
    if (value instanceof Double number) {
      return number;
    }
    if (value instanceof Float) {
      return Double.valueOf(value.toString());
    }
    BigDecimal number = read(value);
    double nearest = number.doubleValue();
    if ((number.precision() <= DOUBLE_DIGITS && Math.abs(number.scale()) < DOUBLE_EXPONENT)
        || agrees(nearest, number)) {
      return nearest;
    }
    throw new IllegalArgumentException(
        Values.describe(value) + " would lose digits as float64; use decimal");
  }

  BigDecimal decimal(Object value, @Nullable Integer scale, RoundingMode rounding) {
    BigDecimal number = read(value);
    try {
      return number.setScale(scale != null ? scale : Math.max(0, number.scale()), rounding);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          Values.describe(value)
              + " has more than "
              + scale
              + " decimal places; raise scale, or set round",
          e);
    }
  }

  BigDecimal read(Object value) {
    return Numbers.bounded(value instanceof String text ? parse(text) : value);
  }

  private static @Nullable Long wholeOrNull(BigDecimal number, Object written) {
    if (number.scale() == 0 && number.precision() <= LONG_DIGITS) {
      return number.longValue();
    }
    if (number.scale() > 0 && number.stripTrailingZeros().scale() > 0) {
      throw new IllegalArgumentException(Values.describe(written) + " is not a whole number");
    }
    try {
      return number.longValueExact();
    } catch (ArithmeticException e) {
      return null;
    }
  }

  /** Whether the double has this value, to as many digits as were written. */
  private static boolean agrees(double nearest, BigDecimal number) {
    return Numbers.fitsDouble(number)
        || (Double.isFinite(nearest)
            && new BigDecimal(nearest).round(new MathContext(number.precision())).compareTo(number)
                == 0);
  }

  private BigDecimal parse(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    if (text.length() > LONG_DIGITS) {
      return parseWritten(text);
    }
    long digits = 0;
    int pointAt = -1;
    for (int i = start; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= '0' && c <= '9') {
        digits = digits * 10 + (c - '0');
      } else if (c == point && pointAt < 0 && i > start) {
        pointAt = i;
      } else {
        return parseWritten(text);
      }
    }
    return start == text.length()
        ? parseWritten(text)
        : BigDecimal.valueOf(
            start == 0 ? digits : -digits, pointAt < 0 ? 0 : text.length() - pointAt - 1);
  }

  private BigDecimal parseWritten(String written) {
    Numbers.checkDigits(written.length());
    String text = CURRENCY.matcher(Texts.trim(written).replace('\u2212', '-')).replaceFirst("");
    Matcher negative = NEGATIVE.matcher(text);
    Matcher parts =
        form.matcher(
            negative.matches()
                ? "-" + requireNonNullElse(negative.group(1), negative.group(2))
                : text);
    if (parts.matches()) {
      String whole =
          parts
              .group(2)
              .chars()
              .filter(c -> c >= '0' && c <= '9')
              .mapToObj(Character::toString)
              .collect(joining());
      String fraction = requireNonNullElse(parts.group(3), "");
      if (!whole.isEmpty() || !fraction.isEmpty()) {
        return new BigDecimal(
            parts.group(1) + whole + "." + fraction + requireNonNullElse(parts.group(4), ""));
      }
    }
    throw new IllegalArgumentException(
        Values.describe(written) + " is not a number" + advice(text));
  }

  private String advice(String text) {
    if (locale != null) {
      return " as " + locale.toLanguageTag() + " writes them";
    }
    boolean grouped = text.contains(",") || text.indexOf('.') != text.lastIndexOf('.');
    return grouped ? " without a locale: set en-US for 1,234.56 or de-DE for 1.234,56" : "";
  }
}
