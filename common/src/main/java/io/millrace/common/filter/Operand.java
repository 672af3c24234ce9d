package io.millrace.common.filter;

import io.millrace.common.value.IsoTimes;
import io.millrace.common.value.Members;
import io.millrace.common.value.Numbers;
import io.millrace.common.value.Texts;
import io.millrace.common.value.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The fixed side of a comparison. Its kind decides how a field is read, so that the number 10 is
 * greater than the cell {@code "9"}, and one instant equals itself at any offset.
 */
public final class Operand {
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d(?:[T ]\\d\\d:.*)?");

  private final @Nullable Object value;
  private final String text;
  private final @Nullable BigDecimal number;
  private final @Nullable Instant instant;

  Operand(@Nullable Object value) {
    this.value = value;
    this.text = value == null ? "" : Values.text(value);
    this.number = asNumber(text);
    this.instant = DATE.matcher(text).matches() ? instant(text) : null;
  }

  /** A string, long, decimal or boolean; or null. */
  public @Nullable Object value() {
    return value;
  }

  boolean isEqualTo(@Nullable Object field) {
    if (value == null || field == null) {
      return value == null && field == null;
    }
    if (value instanceof Boolean || field instanceof Boolean) {
      return Texts.trim(Values.text(field)).equalsIgnoreCase(text);
    }
    Integer order = compare(field);
    return order != null && order == 0;
  }

  /** Negative, zero or positive as the field is below, at or above this operand. */
  int rank(Object field) {
    Integer order = compare(field);
    if (order == null) {
      throw new IllegalArgumentException(
          Values.describe(field) + " cannot be compared with " + Values.describe(value));
    }
    return order;
  }

  /** Whether this is an item of a list, or a part of a text. */
  boolean isIn(Object field) {
    if (field instanceof List<?> items) {
      return items.stream().anyMatch(this::isEqualTo);
    }
    return !Members.isObject(field) && Values.text(field).contains(text);
  }

  private @Nullable Integer compare(Object field) {
    if (value instanceof Number || field instanceof Number) {
      BigDecimal other = asNumber(field);
      return number == null || other == null ? null : other.compareTo(number);
    }
    if (!(field instanceof String other)) {
      return null;
    }
    if (instant == null) {
      return other.compareTo(text);
    }
    try {
      return instant(Texts.trim(other)).compareTo(instant);
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  private static Instant instant(String text) {
    return IsoTimes.parse(text, ZoneOffset.UTC).toInstant();
  }

  private static @Nullable BigDecimal asNumber(Object value) {
    try {
      return Numbers.decimal(value);
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Operand operand && Objects.equals(value, operand.value);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(value);
  }

  @Override
  public String toString() {
    return Values.describe(value);
  }
}
