package io.millrace.sink.task;

import static java.util.Objects.requireNonNull;

import io.millrace.common.config.Version;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;

/** The task of every sink. A subclass only says how its settings become a {@link Sink}. */
public abstract class WritingTask extends SinkTask {
  private @Nullable RunningSink running;

  protected abstract Sink sink(Map<String, String> config);

  @Override
  public final String version() {
    return Version.CURRENT;
  }

  @Override
  public final void start(Map<String, String> config) {
    running = new RunningSink(sink(config), config, context);
  }

  @Override
  public final void open(Collection<TopicPartition> partitions) {
    requireNonNull(running).open(partitions);
  }

  @Override
  public final void put(Collection<SinkRecord> records) {
    try {
      requireNonNull(running).put(records);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public final Map<TopicPartition, OffsetAndMetadata> preCommit(
      Map<TopicPartition, OffsetAndMetadata> consumed) {
    return running == null ? Map.of() : running.safeOffsets(consumed);
  }

  @Override
  public final void close(Collection<TopicPartition> partitions) {
    if (running != null) {
      running.close(partitions);
    }
  }

  @Override
  public final void stop() {
    try {
      if (running != null) {
        running.stop();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
