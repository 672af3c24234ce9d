package io.millrace.transform;

import io.millrace.common.config.Choices;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Suggestions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** A plugin's settings. They are parsed without being logged, since a mapping may hold a secret. */
final class Settings {
  // Connect passes these on together with the plugin's own settings.
  private static final Set<String> CONNECTS_OWN =
      Set.of("type", "predicate", "negate", "plugin.version");

  private final Map<String, Object> values;

  Settings(ConfigDef definition, Map<String, ?> given) {
    for (String name : given.keySet()) {
      if (!definition.names().contains(name) && !CONNECTS_OWN.contains(name)) {
        throw new SettingException(
            name, "unknown setting; " + Suggestions.hint(name, definition.names()));
      }
    }
    values = definition.parse(given);
  }

  /** A validator that runs the setting's parser, so that Connect refuses a wrong one at once. */
  static ConfigDef.Validator parsedBy(Function<String, ?> parser) {
    return (name, value) -> {
      // Connect itself reports a required setting that is missing.
      if (value != null) {
        SettingException.blame(name, () -> parser.apply(value.toString()));
      }
    };
  }

  static ConfigDef.Validator oneOf(Class<? extends Enum<?>> type) {
    return Choices.of(
        Stream.of(type.getEnumConstants())
            .map(constant -> constant.name().toLowerCase(Locale.ROOT))
            .toArray(String[]::new));
  }

  String text(String name) {
    return String.valueOf(get(name));
  }

  Optional<Password> secret(String name) {
    return Optional.ofNullable((Password) values.get(name));
  }

  boolean flag(String name) {
    return get(name).equals(true);
  }

  List<String> list(String name) {
    return texts(get(name));
  }

  <E extends Enum<E>> E choice(String name, Class<E> type) {
    return Enum.valueOf(type, text(name).toUpperCase(Locale.ROOT));
  }

  static List<String> texts(@Nullable Object list) {
    return list instanceof List<?> items ? items.stream().map(String::valueOf).toList() : List.of();
  }

  private Object get(String name) {
    Object value = values.get(name);
    if (value == null) {
      throw new SettingException(name, "must not be null");
    }
    return value;
  }
}
