package io.millrace.common.config;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** A connector's parsed settings. A blank value counts as not set. */
public final class Settings extends AbstractConfig {
  public Settings(ConfigDef definition, Map<String, String> properties) {
    super(definition, properties, false);
  }

  public Optional<String> text(String name) {
    return Optional.ofNullable(getString(name)).filter(text -> !text.isBlank());
  }

  public Optional<String> secret(String name) {
    return Optional.ofNullable(getPassword(name))
        .map(Password::value)
        .filter(text -> !text.isBlank());
  }

  /** Parses a setting that is set, and names it in the parser's error. */
  public <T> Optional<T> parsed(String name, Function<String, T> parser) {
    return text(name).map(text -> SettingException.blame(name, () -> parser.apply(text)));
  }

  public Duration millis(String name) {
    return Duration.ofMillis(getLong(name));
  }

  /** The items of a list as it was typed, with commas between them. */
  public static List<String> items(@Nullable String list) {
    return Stream.of(requireNonNullElse(list, "").split(",", -1))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  /** The settings that begin with {@code prefix}, under the rest of their names. */
  public static SortedMap<String, String> under(String prefix, Map<String, String> properties) {
    SortedMap<String, String> found = new TreeMap<>();
    properties.forEach(
        (name, value) -> {
          if (name.startsWith(prefix) && value != null && !value.isBlank()) {
            found.put(name.substring(prefix.length()), value);
          }
        });
    return found;
  }
}
