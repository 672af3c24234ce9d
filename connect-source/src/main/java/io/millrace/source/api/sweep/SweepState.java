package io.millrace.source.api.sweep;

import io.millrace.common.adapter.Cursor;
import io.millrace.common.value.JsonWriter;
import io.millrace.source.task.Position;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where a cursor's sweeps stand; an offset holds all of it.
 *
 * <p>Every record that is visible, and whose value lies between {@code start} and the watermark,
 * has been delivered. During a sweep the same holds up to the ceiling, outside the windows. Nothing
 * is promised of records that become visible later than the lookback.
 *
 * @param highest the highest value seen in any reply
 * @param bound the worker's clock when the present sweep began, for a cursor that is a time
 * @param ceiling how far the present sweep may move the watermark; null until its first reply
 * @param windows what the present sweep has yet to read; none between sweeps
 */
record SweepState(
    @Nullable BigDecimal start,
    @Nullable BigDecimal watermark,
    @Nullable BigDecimal highest,
    @Nullable BigDecimal bound,
    @Nullable BigDecimal ceiling,
    List<Window> windows) {
  static final String WATERMARK = "watermark";
  static final String RECENT = "recent";

  private static final String START = "start";
  private static final String HIGHEST = "highest";
  private static final String BOUND = "bound";
  private static final String CEILING = "ceiling";
  private static final String WINDOWS = "windows";

  static SweepState of(Position position, Cursor cursor) {
    position.allow(START, WATERMARK, HIGHEST, BOUND, CEILING, WINDOWS, RECENT);
    Function<String, Optional<BigDecimal>> value = key -> position.get(key, cursor::parse);
    List<Window> windows =
        position
            .get(
                WINDOWS,
                text -> {
                  if (Tools.parseJson(text) instanceof List<?> stored) {
                    return stored.stream().map(window -> Window.of(window, cursor)).toList();
                  }
                  throw new IllegalArgumentException("expected a list");
                })
            .orElse(List.of());
    return new SweepState(
        value.apply(START).orElse(null),
        value.apply(WATERMARK).orElse(null),
        value.apply(HIGHEST).orElse(null),
        value.apply(BOUND).orElse(null),
        value.apply(CEILING).orElse(null),
        windows);
  }

  Position position(Cursor cursor) {
    Map<String, String> values = new HashMap<>();
    BiConsumer<String, @Nullable BigDecimal> put =
        (key, value) ->
            values.compute(key, (same, none) -> value == null ? null : cursor.print(value));
    put.accept(START, start);
    put.accept(WATERMARK, watermark);
    put.accept(HIGHEST, highest);
    put.accept(BOUND, bound);
    put.accept(CEILING, ceiling);
    if (!windows.isEmpty()) {
      values.put(
          WINDOWS, JsonWriter.text(windows.stream().map(window -> window.stored(cursor)).toList()));
    }
    return new Position(values);
  }

  SweepState with(
      @Nullable BigDecimal newHighest, @Nullable BigDecimal newCeiling, List<Window> newWindows) {
    return new SweepState(start, watermark, newHighest, bound, newCeiling, newWindows);
  }
}
