package io.millrace.source.task;

import static java.util.Objects.requireNonNull;

import io.millrace.common.config.ConnectSettings;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Validation;
import io.millrace.common.config.Version;
import io.millrace.common.state.StateSettings;
import io.millrace.common.task.Keyed;
import io.millrace.common.task.Previewable;
import io.millrace.common.task.SourceKey;
import io.millrace.common.task.TaskId;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;
import org.jspecify.annotations.Nullable;

/**
 * The connector of every source: it checks settings and offsets, and spreads readers over tasks.
 */
public abstract class ReadingConnector extends SourceConnector implements Previewable, Keyed {

  private @Nullable Discovery discovery;

  /** Checks the settings together, and throws a {@link SettingException} for a wrong one. */
  protected abstract Source source(Map<String, String> properties);

  /** The beginnings of settings whose names the user chooses, each with its dot. */
  protected List<String> prefixes() {
    return List.of();
  }

  /** Adds the settings that this connector's class stands for. */
  protected Map<String, String> complete(Map<String, String> given) {
    return given;
  }

  @Override
  public final String version() {
    return Version.CURRENT;
  }

  @Override
  public final Config validate(Map<String, String> given) {
    List<String> others = new ArrayList<>(prefixes());
    if (keepsState()) {
      others.add(StateSettings.KAFKA_PREFIX);
    }
    return Validation.ofSource(config(), others)
        .check(
            given,
            checked -> {
              Optional<String> obstacle = whyNotExactlyOnce(checked);
              if (obstacle.isPresent() && ConnectSettings.requiresExactlyOnce(checked)) {
                throw new SettingException(ConnectSettings.EXACTLY_ONCE, obstacle.get());
              }
              if (checked.containsKey(Polling.SCHEDULE) && checked.containsKey(Polling.INTERVAL)) {
                throw new SettingException(Polling.INTERVAL, "does not go with a schedule");
              }
            });
  }

  @Override
  public final ExactlyOnceSupport exactlyOnceSupport(Map<String, String> given) {
    try {
      return whyNotExactlyOnce(given).isEmpty()
          ? ExactlyOnceSupport.SUPPORTED
          : ExactlyOnceSupport.UNSUPPORTED;
    } catch (ConfigException reportedByValidate) {
      return ExactlyOnceSupport.UNSUPPORTED;
    }
  }

  @Override
  public final boolean alterOffsets(
      Map<String, String> given, Map<Map<String, ?>, Map<String, ?>> offsets) {
    // Any offset may be removed, also that of an endpoint which is no longer read.
    if (offsets.values().stream().anyMatch(Objects::nonNull)) {
      Source source = source(Discovery.withFindings(complete(given), this::source));
      offsets.forEach(
          (partition, offset) -> {
            if (offset != null) {
              check(source, partition, offset);
            }
          });
    }
    // A connector that has stored no offset yet is reset with none.
    if (offsets.isEmpty() || Validation.REMOVE.equals(given.get(Validation.ACTION))) {
      forget(given, List.of(""));
    } else if (offsets.values().stream().anyMatch(Objects::isNull)) {
      forget(
          given,
          offsets.entrySet().stream()
              .filter(offset -> offset.getValue() == null)
              .map(offset -> ChangeDetection.prefix(offset.getKey()))
              .toList());
    }
    return true;
  }

  @Override
  public Plan preview(Map<String, String> config, int records) {
    return Polling.preview(config, records, Map.of(), false);
  }

  @Override
  public SourceKey key(Map<String, String> config) {
    return SourceKey.unknown(ChangeDetection.emitsDeletes(config));
  }

  @Override
  public final void start(Map<String, String> given) {
    discovery = new Discovery(complete(given), this::source, this::context);
    discovery.start();
  }

  @Override
  public final List<Map<String, String>> taskConfigs(int maxTasks) {
    Map<String, String> properties = requireNonNull(discovery).settings();
    return TaskId.configs(properties, Math.min(maxTasks, source(properties).partitions().size()));
  }

  @Override
  public final void stop() {
    if (discovery != null) {
      discovery.close();
    }
  }

  private Optional<String> whyNotExactlyOnce(Map<String, String> given) {
    Source source = source(complete(given));
    return ChangeDetection.anyOf(source)
        .map(
            changes ->
                "does not go with "
                    + changes.setting()
                    + ", which sends everything again after a crash")
        .or(source::whyNotExactlyOnce);
  }

  private boolean keepsState() {
    return config().names().contains(StateSettings.BROKERS);
  }

  private boolean forget(Map<String, String> given, List<String> prefixes) {
    return keepsState() && ChangeDetection.forget(given, prefixes);
  }

  private static Map<String, String> texts(Map<String, ?> partition) {
    Map<String, String> texts = new HashMap<>();
    partition.forEach((key, value) -> texts.put(key, String.valueOf(value)));
    return texts;
  }

  static void check(Source source, @Nullable Map<String, ?> given, Map<String, ?> offset) {
    Map<String, String> partition =
        source.partitions().stream()
            .filter(known -> known.equals(given))
            .findFirst()
            .or(
                () ->
                    given != null && source.hasPart(given)
                        ? Optional.of(texts(given))
                        : Optional.empty())
            .orElseThrow(
                () ->
                    new ConnectException(
                        "This connector has no partition "
                            + given
                            + "; one that it has is "
                            + source.partitions().get(0)));
    if (source.changeDetection(partition).isPresent()) {
      throw new ConnectException(
          "With change detection, the offset of "
              + partition
              + " can only be reset: a read that began elsewhere would miss keys");
    }
    try {
      source.checkPosition(partition, Checkpoint.of(offset).position());
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new ConnectException("Refused for " + partition + ": " + e.getMessage());
    }
  }
}
