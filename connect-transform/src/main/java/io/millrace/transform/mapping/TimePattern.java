package io.millrace.transform.mapping;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A pattern of {@link DateTimeFormatter}: strict about the calendar, lenient about spelling. */
final class TimePattern implements TimeFormats.Format {
  private static final int MAX_LENGTH = 200;
  private static final Pattern TOKEN =
      Pattern.compile("(?:'[^']*+')++|([a-zA-Z])\\1*+|.", Pattern.DOTALL);
  private static final Pattern MISTAKEN_CASE = Pattern.compile("Y|M.*D|D.*M|[Hh]\\W?M");
  private static final Set<String> PADDED = Set.of("dd", "MM", "HH", "hh");
  private static final ZonedDateTime SAMPLE =
      ZonedDateTime.of(2001, 11, 23, 14, 35, 46, 0, ZoneId.of("Europe/Paris"));

  private final String pattern;
  private final DateTimeFormatter formatter;

  /** Refuses a pattern that could never give the parts that its type needs. */
  TimePattern(String pattern, Locale locale, @Nullable Integer firstYear, boolean needsDate) {
    if (pattern.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("a format has at most " + MAX_LENGTH + " characters");
    }
    this.pattern = pattern;
    this.formatter = compile(pattern, locale, firstYear);
    String letters = pattern.replaceAll("'[^']*'", "");
    Moment sample = Moment.of(formatter.parse(formatter.format(SAMPLE)));
    boolean needsTime =
        !needsDate || letters.chars().anyMatch(letter -> "HhKkms".indexOf(letter) >= 0);
    if (MISTAKEN_CASE.matcher(letters).find()
        || (needsDate && sample.date() == null)
        || (needsTime && sample.time() == null)) {
      throw new IllegalArgumentException(
          "'"
              + pattern
              + "' does not give a whole date or time: the year is yyyy, the month MM, the day dd,"
              + " the hour HH (or hh with a), the minute mm and the second ss");
    }
  }

  @Override
  public Moment read(String text) {
    try {
      return Moment.of(formatter.parse(text));
    } catch (DateTimeParseException e) {
      // There is a cause only where the text has the right form, but names no real day or time.
      throw new DateTimeException(
          e.getCause() != null ? e.getCause().getMessage() : "it does not match " + pattern, e);
    }
  }

  private static DateTimeFormatter compile(
      String pattern, Locale locale, @Nullable Integer firstYear) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    Matcher tokens = TOKEN.matcher(pattern);
    while (tokens.find()) {
      String token = tokens.group();
      boolean standsAlone =
          !isLetter(pattern, tokens.start() - 1) && !isLetter(pattern, tokens.end());
      if (token.equals("yy") || token.equals("uu")) {
        if (firstYear == null) {
          throw new IllegalArgumentException(
              "a two-digit year needs first_year: with 1950, 49 is 2049 and 50 is 1950");
        }
        builder.appendValueReduced(ChronoField.YEAR, 2, 2, firstYear);
      } else if (token.startsWith("y") || token.startsWith("u")) {
        // Exactly four digits, or 1.2.26 would be read as a day in antiquity.
        builder.appendValue(ChronoField.YEAR, 4);
      } else if (standsAlone && token.startsWith("S")) {
        builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, false);
      } else {
        builder.appendPattern(standsAlone && PADDED.contains(token) ? token.substring(1) : token);
      }
    }
    return builder.toFormatter(locale).withResolverStyle(ResolverStyle.STRICT);
  }

  private static boolean isLetter(String pattern, int index) {
    return index >= 0 && index < pattern.length() && Character.isLetter(pattern.charAt(index));
  }
}
