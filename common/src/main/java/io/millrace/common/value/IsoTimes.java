package io.millrace.common.value;

import com.ethlo.time.DateTime;
import com.ethlo.time.ITU;
import com.ethlo.time.TimezoneOffset;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads ISO 8601 dates and timestamps, several times faster than {@code java.time} does. */
public final class IsoTimes {
  private static final int DATE_LENGTH = "2026-12-31".length();
  private static final Pattern SHORT_OFFSET =
      Pattern.compile("(:\\d\\d(?:\\.\\d+)?) ?([+-]\\d\\d)(\\d\\d)?$");

  private IsoTimes() {}

  /**
   * Reads a date, or a date and a time with {@code T} or a space between them. What has no offset
   * of its own is read in {@code zone}, and a date alone is the start of that day.
   */
  public static OffsetDateTime parse(String text, ZoneId zone) {
    try {
      if (text.length() < DATE_LENGTH) {
        throw new DateTimeException("too short");
      }
      DateTime parsed = ITU.parseLenient(withFullOffset(text));
      LocalDateTime local =
          text.length() == DATE_LENGTH
              ? parsed.toLocalDate().atStartOfDay()
              : parsed.toLocalDatetime();
      Optional<TimezoneOffset> offset = parsed.getOffset();
      return offset.isPresent()
          ? local.atOffset(offset.get().toZoneOffset())
          : local.atZone(zone).toOffsetDateTime();
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          Values.describe(text) + " is not an ISO 8601 date or timestamp", e);
    }
  }

  // The library knows RFC 3339's +02:00 alone; ISO 8601 also allows +0200 and +02.
  private static String withFullOffset(String text) {
    int sign = Math.max(text.lastIndexOf('+'), text.lastIndexOf('-'));
    if (sign < DATE_LENGTH || text.indexOf(':', sign) > 0) {
      return text;
    }
    return SHORT_OFFSET
        .matcher(text)
        .replaceFirst(match -> "$1$2:" + (match.group(3) == null ? "00" : "$3"));
  }
}
