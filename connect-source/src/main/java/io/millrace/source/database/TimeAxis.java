package io.millrace.source.database;

import io.millrace.common.config.Durations;
import io.millrace.common.config.SettingException;
import io.millrace.common.sql.Browser;
import io.millrace.common.sql.type.ValueKind;
import io.millrace.common.value.IsoTimes;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;
import java.util.Optional;

/**
 * A cursor that is a time. A rank counts the microseconds on the column's own clock face, which for
 * a column with a zone is that of UTC.
 *
 * @param isGuess whether nobody has said that the column is in this zone
 * @param step the least difference between two of the column's values
 */
record TimeAxis(ZoneId zone, boolean isGuess, Duration step, Duration patience) implements Axis {
  private static final String DEFAULT_LOOKBACK = "5m";
  private static final ZoneId WESTMOST = ZoneOffset.ofHours(-12);
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
  private static final int MICROSECONDS = 6;
  private static final DateTimeFormatter SQL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  static TimeAxis of(
      Browser browser,
      String column,
      ValueKind kind,
      int digits,
      CursorRules rules,
      boolean isExact)
      throws SQLException {
    String lookback =
        isExact || rules.forgoesLookback() ? "0s" : rules.lookback().orElse(DEFAULT_LOOKBACK);
    if (!Durations.isDuration(lookback)) {
      throw new SettingException(
          CursorRules.LOOKBACK, column + " is a time, so this must be a duration such as 5m");
    }
    boolean hasZone = kind == ValueKind.TIMESTAMP && browser.keepsZones();
    boolean isGuess = !hasZone && rules.zone().isEmpty();
    if (isGuess && isExact) {
      throw new SettingException(
          CursorRules.TIMEZONE, "is required for exactly-once, since " + column + " has no zone");
    }
    ZoneId given = hasZone ? ZoneOffset.UTC : rules.zone().orElse(ZoneOffset.UTC);
    return new TimeAxis(
        isGuess ? browser.zone() : given,
        isGuess,
        kind == ValueKind.DATE
            ? Duration.ofDays(1)
            : Duration.ofNanos((long) Math.pow(10, 9 - Math.min(digits, MICROSECONDS))),
        Durations.parse(lookback));
  }

  /**
   * A time without an offset is already on that zone's clock face, even in an hour that it skips.
   */
  static LocalDateTime local(String text, ZoneId zone) {
    OffsetDateTime time = IsoTimes.parse(text, ZoneOffset.UTC);
    boolean hasOffset = time.equals(IsoTimes.parse(text, WESTMOST));
    return hasOffset ? time.atZoneSameInstant(zone).toLocalDateTime() : time.toLocalDateTime();
  }

  static String text(LocalDateTime time) {
    return SQL.format(time);
  }

  @Override
  public Optional<BigDecimal> rank(Object cell) {
    try {
      LocalDateTime time = local(cell.toString(), zone);
      return time.getYear() > 1 ? Optional.of(rankOf(time)) : Optional.empty();
    } catch (IllegalArgumentException notATime) {
      return Optional.empty();
    }
  }

  @Override
  public Object cell(BigDecimal rank) {
    return text(EPOCH.plus(rank.longValueExact(), ChronoUnit.MICROS));
  }

  @Override
  public BigDecimal parse(String text) {
    return rankOf(
        Durations.isDuration(text)
            ? LocalDateTime.ofInstant(Instant.now().minus(Durations.parse(text)), zone)
            : local(text, zone));
  }

  @Override
  public BigDecimal lookback() {
    return BigDecimal.valueOf(patience.toMillis()).multiply(BigDecimal.valueOf(1000));
  }

  @Override
  public BigDecimal past(Instant now) {
    return rankOf(earliestFrom(now, now.minus(patience), zone).minus(step));
  }

  @Override
  public Optional<BigDecimal> ripe(Instant now) {
    Instant then = now.minus(patience);
    return Optional.of(rankOf(earliestFrom(then, then, isGuess ? WESTMOST : zone).minus(step)));
  }

  /**
   * What the clock shows, unless it is put back, or since {@code lately} has been, to an earlier
   * time.
   */
  private static LocalDateTime earliestFrom(Instant now, Instant lately, ZoneId zone) {
    LocalDateTime shown = LocalDateTime.ofInstant(now, zone);
    ZoneOffsetTransition next = zone.getRules().nextTransition(lately);
    return next != null && next.isOverlap() && next.getDateTimeAfter().isBefore(shown)
        ? next.getDateTimeAfter()
        : shown;
  }

  private static BigDecimal rankOf(LocalDateTime time) {
    return BigDecimal.valueOf(
        time.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + time.getLong(ChronoField.MICRO_OF_SECOND));
  }
}
