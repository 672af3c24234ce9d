package io.millrace.sink.task;

import io.millrace.common.config.Validation;
import io.millrace.common.config.Version;
import io.millrace.common.state.StateSettings;
import io.millrace.common.task.Patience;
import io.millrace.common.task.TaskId;
import io.millrace.common.task.TaskServices;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.connect.sink.SinkConnector;
import org.apache.kafka.connect.sink.SinkRecord;

/** The connector of every sink: it checks the settings and hands them to the tasks. */
public abstract class WritingConnector extends SinkConnector {

  private Map<String, String> properties = Map.of();

  /** Checks the settings together, and throws a {@link SettingException} for a wrong one. */
  protected abstract Sink sink(Map<String, String> properties);

  /** The beginnings of settings whose names the user chooses, each with its dot. */
  protected List<String> prefixes() {
    return List.of(ByTopic.PREFIX);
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
    return Validation.ofSink(config(), prefixes()).check(given, checked -> sink(complete(checked)));
  }

  /** See {@link Sink#probe}. The settings have their references resolved. */
  public final List<String> probe(Map<String, String> given, List<SinkRecord> sample)
      throws InterruptedException {
    Sink sink = sink(complete(given));
    List<String> topics =
        Stream.of(given.getOrDefault("topics", "").split(",", -1))
            .map(String::strip)
            .filter(topic -> !topic.isEmpty())
            .toList();
    try (TaskServices task =
        TaskServices.open(
            given,
            new Patience(sink.patience().timeout(), sink.patience().firstWait(), 1),
            sink.redactor())) {
      return sink.probe(task, topics, sample);
    } catch (RuntimeException e) {
      throw sink.redactor().failure(e);
    }
  }

  public final boolean needsState(Map<String, String> given) {
    return sink(complete(StateSettings.assumingTopic(given))).needsState();
  }

  /** A sink that stores offsets in its target overrides this. */
  @Override
  public boolean alterOffsets(Map<String, String> config, Map<TopicPartition, Long> offsets) {
    return true;
  }

  /** A reset names only the partitions that have an offset in Kafka, and means them all. */
  protected static boolean isReset(Map<TopicPartition, Long> offsets) {
    return offsets.values().stream().allMatch(Objects::isNull);
  }

  @Override
  public final void start(Map<String, String> given) {
    properties = complete(given);
  }

  @Override
  public final List<Map<String, String>> taskConfigs(int maxTasks) {
    return TaskId.configs(properties, maxTasks);
  }

  @Override
  public final void stop() {}
}
