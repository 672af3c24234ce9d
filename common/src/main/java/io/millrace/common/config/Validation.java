package io.millrace.common.config;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** Checks a connector's settings for Connect, which answers 400 to any error found here. */
public final class Validation {

  /** Names the link that a connector belongs to, so that the command line can find it again. */
  public static final String LINK = "millrace.link";

  /**
   * Set by the command line to {@link #CHECK}, {@link #PREVIEW} or {@link #REMOVE}. Validation then
   * connects to nothing, and with the last a reset of the offsets also drops all that the connector
   * keeps elsewhere.
   */
  public static final String ACTION = "millrace.action";

  public static final String CHECK = "check";
  public static final String PREVIEW = "preview";
  public static final String REMOVE = "remove";

  private static final Pattern PROVIDER_REFERENCE = Pattern.compile("\\$\\{([\\w.-]+):[^}]*}");

  private final ConfigDef definition;
  private final Set<String> names = new HashSet<>();
  private final List<String> prefixes = new ArrayList<>();

  private Validation(ConfigDef definition, List<String> connects, List<String> others) {
    this.definition = definition;
    names.addAll(List.of(LINK, ACTION));
    names.addAll(definition.names());
    Stream.of(ConnectSettings.OF_ALL, connects, others)
        .flatMap(List::stream)
        .forEach(other -> (other.endsWith(".") ? prefixes : names).add(other));
  }

  /** {@code prefixes} begin the settings whose names the user chooses; each ends in a dot. */
  public static Validation ofSource(ConfigDef definition, List<String> prefixes) {
    return new Validation(definition, ConnectSettings.OF_SOURCES, prefixes);
  }

  public static Validation ofSink(ConfigDef definition, List<String> prefixes) {
    return new Validation(definition, ConnectSettings.OF_SINKS, prefixes);
  }

  /** Checks each setting alone and, if all pass, lets {@code parser} check them together. */
  public Config check(Map<String, String> properties, Consumer<Map<String, String>> parser) {
    Map<String, ConfigValue> values = new TreeMap<>(definition.validateAll(properties));
    BiConsumer<String, String> report =
        (name, problem) -> values.computeIfAbsent(name, ConfigValue::new).addErrorMessage(problem);
    properties.forEach(
        (name, value) ->
            problem(name, value).ifPresent(problem -> report.accept(name, name + ": " + problem)));
    if (values.values().stream().allMatch(value -> value.errorMessages().isEmpty())) {
      try {
        parser.accept(properties);
      } catch (SettingException e) {
        report.accept(e.setting(), String.valueOf(e.getMessage()));
      }
    }
    // Connect sends each value back, and hides only those of the type PASSWORD.
    SecretSettings.replace(properties, definition.configKeys(), (place, secret) -> Password.HIDDEN)
        .forEach(
            (name, shown) -> {
              ConfigValue value = values.get(name);
              if (value != null
                  && value.value() instanceof String
                  && !Objects.equals(shown, properties.get(name))) {
                value.value(shown);
              }
            });
    return new Config(List.copyOf(values.values()));
  }

  private Optional<String> problem(String name, @Nullable String value) {
    if (!names.contains(name) && prefixes.stream().noneMatch(name::startsWith)) {
      return Optional.of("unknown setting; " + Suggestions.hint(name, candidates(name)));
    }
    // Connect leaves a reference that it cannot resolve as it stands; it would go out as the token.
    Matcher reference = PROVIDER_REFERENCE.matcher(requireNonNullElse(value, ""));
    if (reference.matches()) {
      return Optional.of(
          "the config provider '"
              + reference.group(1)
              + "' gave no value; check that the worker's config.providers lists it, and that the variable or key exists there");
    }
    return Optional.empty();
  }

  private Set<String> candidates(String unknown) {
    Set<String> candidates = new HashSet<>(names);
    prefixes.forEach(
        prefix -> candidates.add(prefix + unknown.substring(unknown.lastIndexOf('.') + 1)));
    return candidates;
  }
}
