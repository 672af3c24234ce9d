package io.millrace.source.task;

import static java.util.Objects.requireNonNull;

import io.millrace.common.config.Version;
import io.millrace.common.task.TaskServices;
import io.millrace.source.keys.Shelf;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** The task of every source. A subclass only says how its settings become a {@link Source}. */
public abstract class ReadingTask extends SourceTask {
  private volatile @Nullable RunningSource running;

  protected abstract Source source(Map<String, String> config);

  @Override
  public final String version() {
    return Version.CURRENT;
  }

  @Override
  public final void start(Map<String, String> config) {
    start(
        config,
        (changes, task) ->
            Shelf.in(ChangeDetection.open(changes.state(), task.id().connector()), task.retries()));
  }

  /** Starts with change detection's keys in a place of the caller's choice. */
  final void start(
      Map<String, String> config, BiFunction<ChangeDetection, TaskServices, Shelf> shelves) {
    Source source = source(config);
    // Only a task that is started without its connector has to look for itself.
    running =
        new RunningSource(
            source.partitions().isEmpty()
                ? source(Discovery.withFindings(config, this::source))
                : source,
            config,
            context.offsetStorageReader(),
            shelves);
    running.metrics().showIn(context);
  }

  @Override
  public final @Nullable List<SourceRecord> poll() throws InterruptedException {
    return requireNonNull(running).poll();
  }

  @Override
  public final void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
    requireNonNull(running).acknowledge((TrackedRecord) record, metadata != null);
  }

  @Override
  public final void commit() {
    RunningSource started = running;
    if (started != null) {
      started.commit();
    }
  }

  @Override
  public final void stop() {
    RunningSource started = running;
    if (started != null) {
      started.close();
    }
  }
}
