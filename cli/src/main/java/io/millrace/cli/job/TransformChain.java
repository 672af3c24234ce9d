package io.millrace.cli.job;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.config.Suggestions;
import io.millrace.common.secret.Redactor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.apache.kafka.connect.transforms.predicates.Predicate;

/** A connector's SMTs, run without a worker. */
public final class TransformChain {
  private record Step(
      Transformation<SinkRecord> transform,
      Optional<Predicate<SinkRecord>> predicate,
      boolean negate) {}

  private final List<Step> steps = new ArrayList<>();

  /** Throws a {@link SettingException} for a wrong setting. */
  @SuppressWarnings("unchecked") // Connect's plugins take any kind of record.
  public TransformChain(Map<String, String> config) {
    for (String name : Settings.items(config.get("transforms"))) {
      String prefix = "transforms." + name + ".";
      Map<String, String> own = Settings.under(prefix, config);
      Optional<Predicate<SinkRecord>> predicate =
          Optional.ofNullable(own.remove("predicate"))
              .map(id -> "predicates." + id + ".")
              .map(
                  at ->
                      (Predicate<SinkRecord>)
                          plugin(Predicate.class, at, Settings.under(at, config)));
      boolean negate = Boolean.parseBoolean(own.remove("negate"));
      steps.add(new Step(plugin(Transformation.class, prefix, own), predicate, negate));
    }
  }

  /** The first class of the chain that only a cluster can have, if there is one. */
  public static Optional<String> foreignClass(Map<String, String> config) {
    return config.entrySet().stream()
        .filter(setting -> setting.getKey().matches("(transforms|predicates)\\.[^.]+\\.type"))
        .map(Map.Entry::getValue)
        .filter(type -> !type.startsWith("io.millrace.") && find(type).isEmpty())
        .findFirst();
  }

  /** Empty where a step drops the record. */
  public Optional<SinkRecord> apply(SinkRecord record) {
    Optional<SinkRecord> result = Optional.of(record);
    for (Step step : steps) {
      result =
          result.map(
              current ->
                  step.predicate.map(test -> test.test(current) != step.negate).orElse(true)
                      ? step.transform.apply(current)
                      : current);
    }
    return result;
  }

  private static <T extends Configurable> T plugin(
      Class<T> kind, String prefix, Map<String, String> settings) {
    String type = requireNonNullElse(settings.remove("type"), "");
    try {
      T plugin =
          find(type)
              .filter(kind::isAssignableFrom)
              .orElseThrow(() -> new SettingException("type", "unknown class; " + hint(kind, type)))
              .asSubclass(kind)
              .getConstructor()
              .newInstance();
      plugin.configure(settings);
      return plugin;
    } catch (SettingException e) {
      throw e.under(prefix);
    } catch (ConfigException | ReflectiveOperationException e) {
      throw new SettingException(prefix + "type", Redactor.NONE.describe(e));
    }
  }

  private static String hint(Class<?> kind, String type) {
    return Suggestions.hint(
        type, ServiceLoader.load(kind).stream().map(found -> found.type().getName()).toList());
  }

  private static Optional<Class<?>> find(String type) {
    try {
      return Optional.of(Class.forName(type));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
  }
}
