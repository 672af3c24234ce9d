package io.millrace.transform.mapping;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A date, a time or both, with a zone only where the value itself gave one. */
record Moment(@Nullable LocalDate date, @Nullable LocalTime time, @Nullable ZoneId zone) {
  static Moment of(TemporalAccessor parsed) {
    ZoneId offset = parsed.query(TemporalQueries.offset());
    return new Moment(
        parsed.query(TemporalQueries.localDate()),
        parsed.query(TemporalQueries.localTime()),
        offset != null ? offset : parsed.query(TemporalQueries.zoneId()));
  }

  /** The instant, reading a value without a zone in {@code otherwise}. */
  Instant instant(ZoneId otherwise) {
    ZoneId actual = requireNonNullElse(zone, otherwise);
    if (date == null) {
      throw new DateTimeException("it has no date");
    }
    if (time == null) {
      return date.atStartOfDay(actual).toInstant();
    }
    LocalDateTime local = date.atTime(time);
    List<ZoneOffset> offsets =
        actual instanceof ZoneOffset fixed
            ? List.of(fixed)
            : actual.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      throw new DateTimeException(
          "the clocks of "
              + actual
              + (offsets.isEmpty() ? " skip that time" : " show that time twice"));
    }
    return local.toInstant(offsets.get(0));
  }

  /** The same moment as the clocks of another zone show it. One without a zone stays as it is. */
  Moment in(@Nullable ZoneId other) {
    return zone == null || other == null || time == null ? this : of(instant(zone).atZone(other));
  }
}
