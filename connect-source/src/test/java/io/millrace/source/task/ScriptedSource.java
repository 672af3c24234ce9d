package io.millrace.source.task;

import io.millrace.common.config.Settings;
import io.millrace.common.secret.Redactor;
import io.millrace.common.sql.Destination;
import io.millrace.common.task.TaskServices;
import io.millrace.testing.InTurn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigDef;

/** A source whose every read is a script. */
record ScriptedSource(
    Polling polling, Optional<ChangeDetection> changes, String topic, Script script)
    implements Source, Reader {
  static final Map<String, String> PARTITION = Map.of("name", "people");

  interface Script {
    void read(Position from, Reader.Pages pages) throws InterruptedException;
  }

  static ConfigDef definition() {
    return ChangeDetection.define(Polling.define(new ConfigDef()));
  }

  static ScriptedSource of(Map<String, String> config, Script script) {
    Settings settings = new Settings(definition(), config);
    return new ScriptedSource(
        Polling.of(settings),
        ChangeDetection.of(settings, config),
        config.getOrDefault("topic", "people"),
        script);
  }

  static ReadingTask task(Script script) {
    return new ReadingTask() {
      @Override
      protected Source source(Map<String, String> config) {
        return of(config, script);
      }
    };
  }

  /** Both kinds of detection, and {@code settings}, which are names and values. */
  static Map<String, String> detecting(String... settings) {
    Map<String, String> config =
        new HashMap<>(
            Map.of(
                "changes.only",
                "true",
                "deletes.emit",
                "true",
                "kafka.bootstrap.servers",
                "unused.invalid:1",
                "poll.interval.ms",
                "0"));
    config.putAll(InTurn.map(settings));
    return config;
  }

  @Override
  public Optional<ChangeDetection> changeDetection(Map<String, String> partition) {
    return changes;
  }

  @Override
  public Redactor redactor() {
    return Redactor.of(List.of("hunter2"));
  }

  @Override
  public List<Map<String, String>> partitions() {
    return List.of(PARTITION);
  }

  @Override
  public void checkPosition(Map<String, String> partition, Position position) {}

  @Override
  public Optional<String> whyNotExactlyOnce() {
    return Optional.empty();
  }

  @Override
  public List<Reader> open(TaskServices task, Room room) {
    return List.of(this);
  }

  @Override
  public Map<String, String> partition() {
    return PARTITION;
  }

  @Override
  public Destination destination() {
    return new Destination(topic, Map.of(), Optional.empty());
  }

  @Override
  public void read(Position from, Pages pages) throws InterruptedException {
    script.read(from, pages);
  }

  @Override
  public void close() {}
}
