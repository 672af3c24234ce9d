package io.millrace.source.task;

import io.millrace.common.config.Settings;
import io.millrace.common.config.Suggestions;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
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

  /** Parses a value, and names its key in the parser's error. */
  public <T> Optional<T> get(String key, Function<String, T> parser) {
    try {
      return get(key).map(parser);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new IllegalArgumentException(
          "the offset's '" + key + "' is malformed: " + e.getMessage(), e);
    }
  }

  /** A copy with one value set, or taken out by a null. */
  public Position with(String key, @Nullable String value) {
    Map<String, String> copy = new HashMap<>(values);
    copy.compute(key, (name, old) -> value);
    return new Position(copy);
  }

  /** The position that lies inside this one under a prefix. */
  public Position under(String prefix) {
    return new Position(Settings.under(prefix, values));
  }

  /** A copy in which {@code inner} is all that lies under the prefix. */
  public Position with(String prefix, Position inner) {
    Map<String, String> copy = new HashMap<>(values);
    copy.keySet().removeIf(key -> key.startsWith(prefix));
    inner.values.forEach((key, value) -> copy.put(prefix + key, value));
    return new Position(copy);
  }

  /** Refuses any key but these, of which one that ends in a dot is a prefix. */
  public void allow(String... keys) {
    for (String key : values.keySet()) {
      if (Stream.of(keys)
          .noneMatch(
              allowed -> allowed.endsWith(".") ? key.startsWith(allowed) : key.equals(allowed))) {
        throw new IllegalArgumentException(
            "the offset's key '" + key + "' is unknown; " + Suggestions.hint(key, List.of(keys)));
      }
    }
  }
}
