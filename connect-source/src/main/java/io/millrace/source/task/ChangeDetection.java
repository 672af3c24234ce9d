package io.millrace.source.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.config.ConnectSettings;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.state.State;
import io.millrace.common.state.StateSettings;
import io.millrace.common.task.TaskId;
import io.millrace.common.value.Fingerprint;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * The settings of change detection, for a source that reads everything each run. Such a source
 * returns them from {@link Source#changeDetection}, and its readers call {@link
 * Reader.Pages#endSnapshot}.
 */
public final class ChangeDetection {
  static final String CHANGES_ONLY = "changes.only";
  static final String DELETES_EMIT = "deletes.emit";
  static final String DELETES_MAX = "deletes.max";

  private static final String DEFAULT_MAX = "20%";
  private static final Pattern SHAPES_RECORDS =
      Pattern.compile(
          "record\\.format|(key|value)\\.converter(\\.schemas\\.enable)?|(transforms|predicates)(\\..+)?");

  private final boolean changesOnly;
  private final Optional<DeleteLimit> deletes;
  private final StateSettings state;
  private final long shape;

  private ChangeDetection(Settings settings, Map<String, String> properties) {
    changesOnly = settings.getBoolean(CHANGES_ONLY);
    deletes =
        settings.getBoolean(DELETES_EMIT)
            ? Optional.of(
                settings
                    .parsed(DELETES_MAX, DeleteLimit::parse)
                    .orElse(DeleteLimit.parse(DEFAULT_MAX)))
            : Optional.empty();
    state = new StateSettings(settings, properties);
    if (!state.hasTopic()) {
      throw new SettingException(
          StateSettings.BROKERS,
          "is required for " + setting() + ", which keeps its keys in the state topic");
    }
    Map<String, String> shaping = new HashMap<>(properties);
    shaping.keySet().removeIf(name -> !SHAPES_RECORDS.matcher(name).matches());
    shape = Fingerprint.of(shaping);
  }

  /** Whether settings that are not yet checked ask for tombstones, for all or for one table. */
  public static boolean emitsDeletes(Map<String, String> config) {
    return config.keySet().stream()
        .anyMatch(name -> name.endsWith(DELETES_EMIT) && ConnectSettings.has(config, name, "true"));
  }

  /** Adds the settings, and those of the state topic unless they are there. */
  public static ConfigDef define(ConfigDef definition) {
    return (definition.names().contains(StateSettings.BROKERS)
            ? definition
            : StateSettings.define(definition))
        .define(
            CHANGES_ONLY,
            ConfigDef.Type.BOOLEAN,
            false,
            Importance.MEDIUM,
            "Of a full read, sends only the records that are new or differ from the last under their key.")
        .define(
            DELETES_EMIT,
            ConfigDef.Type.BOOLEAN,
            false,
            Importance.MEDIUM,
            "Sends a tombstone for each key that a complete read no longer has.")
        .define(
            DELETES_MAX,
            ConfigDef.Type.STRING,
            DEFAULT_MAX,
            Importance.MEDIUM,
            "A number of keys, or a percentage. A run that would delete more fails instead.");
  }

  /** Empty where neither {@code changes.only} nor {@code deletes.emit} is on. */
  public static Optional<ChangeDetection> of(Settings settings, Map<String, String> properties) {
    if (!settings.getBoolean(DELETES_EMIT)
        && settings.text(DELETES_MAX).filter(max -> !max.equals(DEFAULT_MAX)).isPresent()) {
      throw new SettingException(DELETES_MAX, "needs " + DELETES_EMIT + "=true");
    }
    return settings.getBoolean(CHANGES_ONLY) || settings.getBoolean(DELETES_EMIT)
        ? Optional.of(new ChangeDetection(settings, properties))
        : Optional.empty();
  }

  /** The setting to blame where a read cannot have change detection. */
  public String setting() {
    return deletes.isPresent() ? DELETES_EMIT : CHANGES_ONLY;
  }

  static Optional<ChangeDetection> anyOf(Source source) {
    return source.partitions().stream()
        .flatMap(partition -> source.changeDetection(partition).stream())
        .findFirst();
  }

  boolean changesOnly() {
    return changesOnly;
  }

  Optional<DeleteLimit> deletes() {
    return deletes;
  }

  StateSettings state() {
    return state;
  }

  /**
   * Stands for what becomes of a record on its way. Once that differs, consumers have none of them.
   */
  String route(String topic) {
    return HexFormat.of().toHexDigits(Fingerprint.of(shape, Fingerprint.of(topic)));
  }

  /** The keys of all of a connector's readers. */
  static State open(StateSettings state, String connector) {
    return state.open("changes/" + URLEncoder.encode(connector, UTF_8) + "/");
  }

  /** Drops a connector's keys under these prefixes, and says whether there were any. */
  static boolean forget(Map<String, String> config, List<String> prefixes) {
    StateSettings settings =
        new StateSettings(new Settings(StateSettings.define(new ConfigDef()), config), config);
    if (!settings.hasTopic()) {
      return false;
    }
    try (State state = open(settings, TaskId.of(config).connector())) {
      List<String> names = new ArrayList<>();
      for (String prefix : prefixes) {
        names.addAll(state.read(prefix).keySet());
      }
      state.removeAll(names);
      return !names.isEmpty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ConnectException("Interrupted while dropping the keys of change detection", e);
    }
  }

  static String prefix(Map<String, ?> partition) {
    return HexFormat.of().toHexDigits(Fingerprint.of(partition)) + "/";
  }
}
