package io.millrace.sink.task;

import io.millrace.common.config.Validation;
import io.millrace.common.config.Version;
import io.millrace.common.task.TaskId;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.connect.sink.SinkConnector;

/** The connector of every sink: it checks the settings and hands them to the tasks. */
public abstract class WritingConnector extends SinkConnector {
  private static final List<String> CONNECT_SINK_SETTINGS =
      List.of(
          "topics",
          "topics.regex",
          ByTopic.PREFIX,
          "errors.deadletterqueue.topic.name",
          "errors.deadletterqueue.topic.replication.factor",
          "errors.deadletterqueue.context.headers.enable");

  private Map<String, String> properties = Map.of();

  /** Checks the settings together, and throws a {@link SettingException} for a wrong one. */
  protected abstract Sink sink(Map<String, String> properties);

  @Override
  public final String version() {
    return Version.CURRENT;
  }

  @Override
  public final Config validate(Map<String, String> given) {
    return new Validation(config(), CONNECT_SINK_SETTINGS).check(given, this::sink);
  }

  @Override
  public final void start(Map<String, String> given) {
    properties = given;
  }

  @Override
  public final List<Map<String, String>> taskConfigs(int maxTasks) {
    return TaskId.configs(properties, maxTasks);
  }

  @Override
  public final void stop() {}
}
