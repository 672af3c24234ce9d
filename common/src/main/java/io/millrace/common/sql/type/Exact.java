package io.millrace.common.sql.type;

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
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;

/**
 * Conversions that give the same value or an error. Databases are more obliging: they round
 * fractions, drop zones, and guess whether the day or the month comes first.
 */
public final class Exact {
  public static final int ANY_LENGTH = Integer.MAX_VALUE;
  public static final int MICROSECONDS = 6;
  public static final int NANOSECONDS = 9;

  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
  private static final int LAST_YEAR = 9999;

  private Exact() {}

  /** APIs and files spell "no value" as empty text, also for numbers and dates. */
  public static ColumnMapping blankAsNull(ColumnMapping mapping) {
    return value -> value instanceof String text && text.isBlank() ? null : mapping.bind(value);
  }

  public static String text(Object value, int maxLength) {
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

  /** The text, if it takes at most so many bytes in UTF-8. */
  public static String fitting(String text, long maxBytes) {
    if (3L * text.length() > maxBytes && text.getBytes(UTF_8).length > maxBytes) {
      throw refusal(text, "is longer than " + maxBytes + " bytes");
    }
    return text;
  }

  public static UUID uuid(Object value) {
    String digits = Values.text(value).strip().replace("-", "");
    if (digits.length() != 32 || !digits.chars().allMatch(HexFormat::isHexDigit)) {
      throw refusal(value, "is not a UUID");
    }
    return new UUID(
        HexFormat.fromHexDigitsToLong(digits, 0, 16),
        HexFormat.fromHexDigitsToLong(digits, 16, 32));
  }

  public static boolean isNotFinite(Object value) {
    if (value instanceof Double || value instanceof Float) {
      return !Double.isFinite(((Number) value).doubleValue());
    }
    return value instanceof String text && NOT_FINITE.contains(text);
  }

  public static long integer(Object value, int bits) {
    long number = value instanceof Boolean flag ? (flag ? 1 : 0) : Numbers.whole(value);
    long beyond = number >> (bits - 1);
    if (beyond != 0 && beyond != -1) {
      throw refusal(value, "does not fit into " + bits + " bits");
    }
    return number;
  }

  public static BigDecimal decimal(Object value, int precision, int scale) {
    BigDecimal number = Numbers.decimal(value);
    if (number.scale() > scale
        && number.signum() != 0
        && number.stripTrailingZeros().scale() > scale) {
      throw refusal(value, "has more than " + scale + " decimal places");
    }
    if (number.signum() != 0 && (long) number.precision() - number.scale() > precision - scale) {
      throw refusal(value, "has more than " + (precision - scale) + " digits before the point");
    }
    // Only zeros are dropped, or written out.
    int kept = Math.max(0, Math.min(number.scale(), scale));
    return number.signum() == 0 ? BigDecimal.valueOf(0, kept) : number.setScale(kept);
  }

  public static double float64(Object value) {
    if (value instanceof Double number) {
      return number;
    }
    if (isNotFinite(value)) {
      return Double.parseDouble(value.toString());
    }
    BigDecimal number = Numbers.decimal(value);
    if (!Numbers.fitsDouble(number)) {
      throw refusal(value, "has more digits than a 64-bit float keeps");
    }
    return number.doubleValue();
  }

  public static float float32(Object value) {
    double wide = float64(value);
    float narrow = (float) wide;
    if (Double.isFinite(wide)
        && narrow != wide
        && Double.parseDouble(Float.toString(narrow)) != wide) {
      throw refusal(value, "has more digits than a 32-bit float keeps");
    }
    return narrow;
  }

  public static boolean flag(Object value) {
    return value instanceof Boolean flag
        ? flag
        : switch (Values.text(value).strip().toLowerCase(Locale.ROOT)) {
          case "true", "t", "yes", "1" -> true;
          case "false", "f", "no", "0" -> false;
          default -> throw refusal(value, "is neither true nor false");
        };
  }

  /** Text that holds a JSON object or list is taken as that document; any other is a string. */
  public static String json(Object value) {
    if (value instanceof JsonText document) {
      return text(document.text(), ANY_LENGTH);
    }
    boolean isDocument =
        value instanceof String text
            && (text.startsWith("{") || text.startsWith("["))
            && isJson(text);
    return text(isDocument ? value : JsonWriter.text(value), ANY_LENGTH);
  }

  /** The day as it is written, whatever its zone. */
  public static LocalDate date(Object value) {
    OffsetDateTime moment = timestamp(value, NANOSECONDS);
    if (!moment.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw refusal(value, "has a time of day, which a date would lose");
    }
    checkYear(value, moment.getYear());
    return moment.toLocalDate();
  }

  public static LocalTime time(Object value, int digits) {
    try {
      LocalTime time = LocalTime.parse(Values.text(value).strip());
      checkFraction(value, time, digits);
      return time;
    } catch (DateTimeException e) {
      throw refusal(value, "is not a time such as 23:59:00");
    }
  }

  /** The moment in UTC, which a timestamp without an offset is taken to be in. */
  public static LocalDateTime utc(Object value, int digits) {
    LocalDateTime moment =
        timestamp(value, digits).withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
    checkYear(value, moment.getYear());
    return moment;
  }

  public static IllegalArgumentException refusal(Object value, String problem) {
    return new IllegalArgumentException(Values.describe(value) + " " + problem);
  }

  private static void checkYear(Object value, int year) {
    if (year < 1 || year > LAST_YEAR) {
      throw refusal(value, "is not in the years 1 to " + LAST_YEAR);
    }
  }

  private static OffsetDateTime timestamp(Object value, int digits) {
    OffsetDateTime moment = IsoTimes.parse(Values.text(value).strip(), ZoneOffset.UTC);
    checkFraction(value, moment, digits);
    return moment;
  }

  public static void checkFraction(Object value, TemporalAccessor time, int digits) {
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
}
