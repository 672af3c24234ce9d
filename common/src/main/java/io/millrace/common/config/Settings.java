package io.millrace.common.config;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.types.Password;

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
