package io.millrace.bench;

import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The least, the median and the greatest of some runs. */
public record Spread<T>(T least, T median, T most) {
  public static <T> Spread<T> of(List<T> runs, ToDoubleFunction<T> figure) {
    List<T> sorted = runs.stream().sorted(Comparator.comparingDouble(figure)).toList();
    return new Spread<>(
        sorted.get(0), sorted.get(sorted.size() / 2), sorted.get(sorted.size() - 1));
  }
}
