package io.millrace.common.sql.postgres;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.sql.type.Exact;
import io.millrace.common.value.Values;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads intervals. PostgreSQL itself would round them, or cut them to the column's fields. */
final class PostgresIntervals {
  private static final String WHOLE = "([+-]?\\d{1,18})";
  private static final String SECONDS = "([+-]?\\d{1,18}(?:\\.\\d{1,30})?)";
  // Both forms have the groups years, months, weeks, days, hours, minutes and seconds.
  private static final Pattern ISO =
      Pattern.compile(
          "P(?=.*\\d)(?:%1$sY)?(?:%1$sM)?(?:%1$sW)?(?:%1$sD)?(?:T(?:%1$sH)?(?:%1$sM)?(?:%2$sS)?)?"
              .formatted(WHOLE, SECONDS));
  private static final Pattern WORDS =
      Pattern.compile(
          ("(?:%1$s years? ?)?(?:%1$s mon(?:th)?s? ?)?(?:%1$s weeks? ?)?(?:%1$s days? ?)?"
                  + "(?:%1$s hours? ?)?(?:%1$s min(?:ute)?s? ?)?(?:%2$s sec(?:ond)?s?)?")
              .formatted(WHOLE, SECONDS));
  private static final Pattern CLOCK =
      Pattern.compile("([+-]?)(\\d+):([0-5]\\d)(?::([0-5]\\d(?:\\.\\d+)?))?$");

  // The bits for a column's fields, in the upper half of its type modifier.
  private static final int MONTH = 1 << 1;
  private static final int DAY = 1 << 3;
  private static final int HOUR = 1 << 10;
  private static final int MINUTE = 1 << 11;
  private static final int SECOND = 1 << 12;

  private PostgresIntervals() {}

  static String literal(Object value, int modifier) {
    Matcher parts = parse(value);
    BigDecimal months = part(parts, 1, 12).add(part(parts, 2, 1));
    BigDecimal days = part(parts, 3, 7).add(part(parts, 4, 1));
    BigDecimal seconds = part(parts, 5, 3600).add(part(parts, 6, 60)).add(part(parts, 7, 1));
    if (!fits(months, days, seconds, modifier)) {
      throw new IllegalArgumentException(
          Values.describe(value) + " is finer than the column keeps");
    }
    // With a sign on each, no IntervalStyle lets the first stand for the others.
    return String.format(
        Locale.ROOT,
        "%+d months %+d days %+d microseconds",
        months.toBigInteger(),
        days.toBigInteger(),
        seconds.movePointRight(Exact.MICROSECONDS).toBigInteger());
  }

  private static Matcher parse(Object value) {
    String text = Values.text(value).strip();
    String words =
        CLOCK
            .matcher(text)
            .replaceFirst(
                clock -> "$1$2 hours $1$3 mins" + (clock.group(4) == null ? "" : " $1$4 secs"));
    Matcher parts = text.startsWith("P") ? ISO.matcher(text) : WORDS.matcher(words);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          Values.describe(value) + " is not an interval such as P1DT2H or 1 day 02:00:00");
    }
    return parts;
  }

  private static boolean fits(
      BigDecimal months, BigDecimal days, BigDecimal seconds, int modifier) {
    int fields = modifier >> 16;
    if ((fields & SECOND) != 0) {
      return seconds.stripTrailingZeros().scale()
          <= Math.min(modifier & 0xffff, Exact.MICROSECONDS);
    }
    if ((fields & (MINUTE | HOUR)) != 0) {
      return isMultiple(seconds, (fields & MINUTE) != 0 ? 60 : 3600);
    }
    return seconds.signum() == 0
        && ((fields & DAY) != 0
            || (days.signum() == 0 && ((fields & MONTH) != 0 || isMultiple(months, 12))));
  }

  private static boolean isMultiple(BigDecimal number, int unit) {
    return number.remainder(BigDecimal.valueOf(unit)).signum() == 0;
  }

  private static BigDecimal part(Matcher parts, int group, int factor) {
    return new BigDecimal(requireNonNullElse(parts.group(group), "0"))
        .multiply(BigDecimal.valueOf(factor));
  }
}
