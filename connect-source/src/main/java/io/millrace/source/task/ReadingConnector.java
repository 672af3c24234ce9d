package io.millrace.source.task;

import io.millrace.common.config.Validation;
import io.millrace.common.config.Version;
import io.millrace.common.task.TaskId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.connect.source.SourceConnector;

/** The connector of every source: it checks the settings and spreads the readers over tasks. */
public abstract class ReadingConnector extends SourceConnector {
  private static final List<String> CONNECT_SOURCE_SETTINGS =
      List.of(
          "topic.creation.",
          "exactly.once.support",
          "transaction.boundary",
          "transaction.boundary.interval.ms",
          "offsets.storage.topic");

  private Map<String, String> properties = Map.of();

  /** Checks the settings together, and throws a {@link SettingException} for a wrong one. */
  protected abstract Source source(Map<String, String> properties);

  /** The beginnings of settings whose names the user chooses, each with its dot. */
  protected abstract List<String> prefixes();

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
    List<String> others =
        Stream.concat(CONNECT_SOURCE_SETTINGS.stream(), prefixes().stream()).toList();
    return new Validation(config(), others).check(given, checked -> source(complete(checked)));
  }

  @Override
  public final void start(Map<String, String> given) {
    properties = complete(given);
  }

  @Override
  public final List<Map<String, String>> taskConfigs(int maxTasks) {
    return TaskId.configs(properties, Math.min(maxTasks, source(properties).readerCount()));
  }

  @Override
  public final void stop() {}
}
