package io.millrace.transform.mapping;

import io.millrace.common.config.Suggestions;
import io.millrace.common.value.IsoTimes;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The ways in which a date or a time can be written. */
final class TimeFormats {
  static final String ISO = "iso8601";

  private static final int DATE_LENGTH = "2026-12-31".length();
  private static final BigDecimal NANOS_PER_SECOND = BigDecimal.valueOf(1_000_000_000);
  private static final NumberReader NUMBERS = new NumberReader(null);
  private static final Map<String, ChronoUnit> EPOCHS =
      Map.of(
          "epoch_days",
          ChronoUnit.DAYS,
          "epoch_seconds",
          ChronoUnit.SECONDS,
          "epoch_millis",
          ChronoUnit.MILLIS,
          "epoch_micros",
          ChronoUnit.MICROS,
          "epoch_nanos",
          ChronoUnit.NANOS);

  /** Reads trimmed text, or throws a {@link DateTimeException} that says why it cannot. */
  interface Format {
    Moment read(String text);
  }

  private TimeFormats() {}

  /** The format of this name; empty where the text is to be read as a pattern. */
  static Optional<Format> named(String text) {
    String name = text.toLowerCase(Locale.ROOT);
    ChronoUnit unit = EPOCHS.get(name);
    if (unit != null) {
      return Optional.of(value -> epoch(value, unit));
    }
    if (!name.equals(ISO)
        && (name.startsWith("epoch") || name.startsWith("iso") || name.startsWith("unix"))) {
      List<String> names = Stream.concat(Stream.of(ISO), EPOCHS.keySet().stream()).toList();
      throw new IllegalArgumentException(
          "unknown format '" + text + "'; " + Suggestions.hint(name, names));
    }
    return name.equals(ISO) ? Optional.of(TimeFormats::iso) : Optional.empty();
  }

  static Moment iso(String text) {
    int colon = text.indexOf(':');
    if (colon == 1 || colon == 2) {
      return new Moment(null, LocalTime.parse(colon == 1 ? "0" + text : text), null);
    }
    OffsetDateTime parsed;
    try {
      parsed = IsoTimes.parse(text, ZoneOffset.UTC);
    } catch (IllegalArgumentException e) {
      boolean looksIso =
          text.length() >= DATE_LENGTH && text.charAt(4) == '-' && text.charAt(7) == '-';
      throw new DateTimeException(
          looksIso
              ? "no such day or time exists in ISO 8601"
              : "it is not ISO 8601, so it needs a format",
          e);
    }
    char last = text.charAt(text.length() - 1);
    boolean zoned =
        last == 'Z'
            || last == 'z'
            || Math.max(text.lastIndexOf('+'), text.lastIndexOf('-')) > DATE_LENGTH;
    return new Moment(
        parsed.toLocalDate(),
        text.length() == DATE_LENGTH ? null : parsed.toLocalTime(),
        zoned ? parsed.getOffset() : null);
  }

  private static Moment epoch(String text, ChronoUnit unit) {
    try {
      if (unit == ChronoUnit.DAYS) {
        return new Moment(LocalDate.ofEpochDay(NUMBERS.whole(text, Integer.SIZE)), null, null);
      }
      BigDecimal nanos =
          NUMBERS.read(text).multiply(BigDecimal.valueOf(unit.getDuration().toNanos()));
      BigDecimal[] parts = nanos.divideAndRemainder(NANOS_PER_SECOND);
      return Moment.of(
          Instant.ofEpochSecond(parts[0].longValueExact(), parts[1].longValueExact())
              .atOffset(ZoneOffset.UTC));
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new DateTimeException(
          "it is not a count of " + unit.toString().toLowerCase(Locale.ROOT) + " since 1970", e);
    }
  }
}
