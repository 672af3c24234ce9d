package io.millrace.source.task;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a reader goes on from. Anyone with access to Connect's REST API can read it. */
public record Position(Map<String, String> values) {
  public static final Position START = new Position(Map.of());

  public Position {
    values = Map.copyOf(values);
  }

  public Optional<String> get(String key) {
    return Optional.ofNullable(values.get(key));
  }

  /** A copy with one value set, or taken out by a null. */
  public Position with(String key, @Nullable String value) {
    Map<String, String> copy = new HashMap<>(values);
    copy.compute(key, (name, old) -> value);
    return new Position(copy);
  }
}
