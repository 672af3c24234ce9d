package io.millrace.transform.mapping;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.config.Node;
import io.millrace.common.config.Suggestions;
import io.millrace.common.value.Texts;
import io.millrace.common.value.Values;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a date, time or timestamp by a rule's formats, and gives it as ISO text. */
final class TimeReader {
  private static final int MAX_LENGTH = 200;
  private static final int LAST_YEAR = 9999;

  private final Typing.Type type;
  private final @Nullable ZoneId zone;
  private final List<TimeFormats.Format> formats;
  // A spreadsheet or a struct gives real dates as ISO text, whatever the text cells look like.
  private final boolean alsoIso;

  TimeReader(Typing.Type type, Node rule, Locale locale) {
    List<Node> given = rule.get("format").items();
    Rule.refuseUnless(!given.isEmpty(), rule, "needs format", "first_year", "locale");
    Integer firstYear =
        rule.get("first_year").optional(node -> node.number(1, LAST_YEAR - 99)).orElse(null);
    Function<String, TimeFormats.Format> compile =
        text ->
            TimeFormats.named(text)
                .orElseGet(
                    () -> new TimePattern(text, locale, firstYear, type != Typing.Type.TIME));
    this.type = type;
    this.zone = rule.get("timezone").optional(node -> node.as(TimeReader::zone)).orElse(null);
    this.formats =
        given.isEmpty()
            ? List.of(TimeFormats::iso)
            : given.stream().map(node -> node.as(compile)).toList();
    this.alsoIso =
        !given.isEmpty() && given.stream().noneMatch(node -> node.text().matches("[yu]+-d.*"));
  }

  String read(Object value) {
    try {
      String text = Texts.trim(Values.text(value));
      if (text.length() > MAX_LENGTH) {
        throw new DateTimeException("it is past the limit of " + MAX_LENGTH + " characters");
      }
      return readByFormats(text);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "%s is not a %s: %s"
              .formatted(
                  Values.describe(value), type.name().toLowerCase(Locale.ROOT), e.getMessage()),
          e);
    }
  }

  private String readByFormats(String text) {
    String result = null;
    List<String> problems = new ArrayList<>(0);
    for (TimeFormats.Format format : formats) {
      Moment moment = attempt(format, text, problems);
      String reading = moment == null ? result : write(moment);
      if (result != null && !result.equals(reading)) {
        throw new DateTimeException("the formats read it as both " + result + " and " + reading);
      }
      result = reading;
    }
    if (result != null) {
      return result;
    }
    Moment iso = alsoIso ? attempt(TimeFormats::iso, text, new ArrayList<>()) : null;
    if (iso == null) {
      throw new DateTimeException(String.join("; ", problems));
    }
    return write(iso);
  }

  private static @Nullable Moment attempt(
      TimeFormats.Format format, String text, List<String> problems) {
    try {
      Moment moment = format.read(text);
      LocalDate date = moment.date();
      if (date != null && (date.getYear() < 1 || date.getYear() > LAST_YEAR)) {
        throw new DateTimeException("it falls in the year " + date.getYear());
      }
      return moment;
    } catch (DateTimeException e) {
      problems.add(String.valueOf(e.getMessage()));
      return null;
    }
  }

  private String write(Moment moment) {
    if (type == Typing.Type.TIMESTAMP) {
      return moment.instant(requireNonNullElse(zone, ZoneOffset.UTC)).toString();
    }
    Moment local = moment.in(zone);
    LocalDate date = local.date();
    LocalTime time = local.time();
    if (type == Typing.Type.DATE && date != null) {
      return date.toString();
    }
    if (type == Typing.Type.TIME && time != null) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    throw new DateTimeException(
        type == Typing.Type.DATE ? "it has no date" : "it has no time of day");
  }

  private static ZoneId zone(String name) {
    Set<String> known = ZoneId.getAvailableZoneIds();
    try {
      return ZoneId.of(known.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name))
          .normalized();
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "unknown zone '" + name + "'; " + Suggestions.hint(name, known), e);
    }
  }
}
