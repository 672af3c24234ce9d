package io.millrace.common.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.value.IsoTimes;
import io.millrace.common.value.JsonReader;
import io.millrace.common.value.JsonWriter;
import io.millrace.common.value.Numbers;
import io.millrace.common.value.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;

/**
 * Conversions that give the same value or an error. Databases are more obliging: they round
 * fractions, drop zones, and guess whether the day or the month comes first.
 */
final class Exact {
  static final int ANY_LENGTH = Integer.MAX_VALUE;
  static final int NANOSECONDS = 9;

  private Exact() {}

  /** APIs and files spell "no value" as empty text, also for numbers and dates. */
  static ColumnMapping blankAsNull(ColumnMapping mapping) {
    return value -> value instanceof String text && text.isBlank() ? null : mapping.bind(value);
  }

  static String text(Object value, int maxLength) {
    String text = Values.text(value);
    if (text.length() > maxLength && text.codePointCount(0, text.length()) > maxLength) {
      throw refusal(value, "is longer than " + maxLength + " characters");
    }
    for (int i = 0; i < text.length(); i++) {
      // UTF-8 cannot hold half a pair, and a driver would store a question mark.
      if (Character.isSurrogate(text.charAt(i))
          && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
        throw new IllegalArgumentException("the text holds half of a surrogate pair");
      }
    }
    return text;
  }

  static long integer(Object value, int bits) {
    long number = value instanceof Boolean flag ? (flag ? 1 : 0) : Numbers.whole(value);
    long beyond = number >> (bits - 1);
    if (beyond != 0 && beyond != -1) {
      throw refusal(value, "does not fit into " + bits + " bits");
    }
    return number;
  }

  static BigDecimal decimal(Object value, int precision, int scale) {
    BigDecimal number = Numbers.decimal(value);
    if (number.scale() > scale
        && number.signum() != 0
        && number.stripTrailingZeros().scale() > scale) {
      throw refusal(value, "has more than " + scale + " decimal places");
    }
    if (number.signum() != 0 && (long) number.precision() - number.scale() > precision - scale) {
      throw refusal(value, "has more than " + (precision - scale) + " digits before the point");
    }
    return number;
  }

  static double float64(Object value) {
    if (value instanceof Double number) {
      return number;
    }
    if (value instanceof Float number && !Float.isFinite(number)) {
      return number;
    }
    BigDecimal number = Numbers.decimal(value);
    if (!Numbers.fitsDouble(number)) {
      throw refusal(value, "has more digits than a 64-bit float keeps");
    }
    return number.doubleValue();
  }

  static float float32(Object value) {
    double wide = float64(value);
    float narrow = (float) wide;
    if (Double.isFinite(wide)
        && narrow != wide
        && Double.parseDouble(Float.toString(narrow)) != wide) {
      throw refusal(value, "has more digits than a 32-bit float keeps");
    }
    return narrow;
  }

  static boolean flag(Object value) {
    return value instanceof Boolean flag
        ? flag
        : switch (Values.text(value).strip().toLowerCase(Locale.ROOT)) {
          case "true", "t", "yes", "1" -> true;
          case "false", "f", "no", "0" -> false;
          default -> throw refusal(value, "is neither true nor false");
        };
  }

  /** Text that holds a JSON object or list is taken as that document; any other is a string. */
  static String json(Object value) {
    boolean isDocument =
        value instanceof String text
            && (text.startsWith("{") || text.startsWith("["))
            && isJson(text);
    return text(isDocument ? value : JsonWriter.text(value), ANY_LENGTH);
  }

  /** The day as it is written, whatever its zone. */
  static LocalDate date(Object value) {
    OffsetDateTime moment = timestamp(value, NANOSECONDS);
    if (!moment.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw refusal(value, "has a time of day, which a date would lose");
    }
    return moment.toLocalDate();
  }

  static LocalTime time(Object value, int digits) {
    try {
      LocalTime time = LocalTime.parse(Values.text(value).strip());
      checkFraction(value, time, digits);
      return time;
    } catch (DateTimeException e) {
      throw refusal(value, "is not a time such as 23:59:00");
    }
  }

  /** A timestamp without an offset is taken as UTC. */
  static OffsetDateTime timestamp(Object value, int digits) {
    OffsetDateTime moment = IsoTimes.parse(Values.text(value).strip(), ZoneOffset.UTC);
    checkFraction(value, moment, digits);
    return moment;
  }

  private static void checkFraction(Object value, TemporalAccessor time, int digits) {
    int nanos = time.get(ChronoField.NANO_OF_SECOND);
    if (nanos != 0 && nanos % (int) Math.pow(10, NANOSECONDS - digits) != 0) {
      throw refusal(value, "has more than " + digits + " digits in its fraction of a second");
    }
  }

  private static boolean isJson(String text) {
    try {
      return JsonReader.DECIMALS.read(text.getBytes(UTF_8)) != null;
    } catch (IOException e) {
      return false;
    }
  }

  private static IllegalArgumentException refusal(Object value, String problem) {
    return new IllegalArgumentException(Values.describe(value) + " " + problem);
  }
}
