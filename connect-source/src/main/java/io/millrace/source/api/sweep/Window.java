package io.millrace.source.api.sweep;

import io.millrace.common.adapter.Cursor;
import io.millrace.common.value.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A part of the cursor's range that is still to be read: from {@code from} up to, but without,
 * {@code to}. A null is no bound.
 *
 * @param resume the page to go on from; for {@link Kind#TIES}, the id to go on behind
 */
record Window(
    Kind kind, @Nullable BigDecimal from, @Nullable BigDecimal to, @Nullable Pointer resume) {
  enum Kind {
    RANGE,
    /** One value that many records share, which is read by their ids. */
    TIES,
    /** The records without a value, which a request with {@code $from} does not show. */
    UNDATED
  }

  static Window range(@Nullable BigDecimal from, @Nullable BigDecimal to) {
    return new Window(Kind.RANGE, from, to, null);
  }

  static Window of(@Nullable Object stored, Cursor cursor) {
    if (!(stored instanceof Map<?, ?> fields)) {
      throw new IllegalArgumentException("expected objects with from and to");
    }
    Function<String, Optional<Object>> field = key -> Optional.ofNullable(fields.get(key));
    return new Window(
        field.apply("kind").map(kind -> Kind.valueOf(kind.toString())).orElse(Kind.RANGE),
        field.apply("from").map(value -> cursor.parse(Values.text(value))).orElse(null),
        field.apply("to").map(value -> cursor.parse(Values.text(value))).orElse(null),
        field.apply("resume").map(Pointer::of).orElse(null));
  }

  Map<String, Object> stored(Cursor cursor) {
    Map<String, Object> fields = new TreeMap<>();
    fields.compute("kind", (key, none) -> kind == Kind.RANGE ? null : kind.name());
    fields.compute("from", (key, none) -> from == null ? null : cursor.print(from));
    fields.compute("to", (key, none) -> to == null ? null : cursor.print(to));
    fields.compute("resume", (key, none) -> resume == null ? null : resume.stored());
    return fields;
  }

  /** A request's bounds are rounded outwards, so it also returns records of the neighbours. */
  boolean owns(Entry entry) {
    BigDecimal value = entry.cursor();
    return value == null || (kind != Kind.UNDATED && !isBelow(value) && !isAbove(value));
  }

  boolean isBelow(BigDecimal value) {
    return from != null && value.compareTo(from) < 0;
  }

  boolean isAbove(BigDecimal value) {
    return to != null && value.compareTo(to) >= 0;
  }

  boolean isEmpty() {
    return from != null && isAbove(from);
  }

  /** The two sides of {@code middle}, less one that is empty. */
  List<Window> splitAt(BigDecimal middle) {
    return isBelow(middle) || isAbove(middle)
        ? List.of(range(from, to))
        : Stream.of(range(from, middle), range(middle, to))
            .filter(side -> !side.isEmpty())
            .toList();
  }

  Window resumingAt(@Nullable Pointer pointer) {
    return pointer == null ? this : new Window(kind, from, to, pointer);
  }
}
