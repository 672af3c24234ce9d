package io.millrace.sink.task;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** Drives a sink task as a worker does, for one partition. */
public final class FakeWorker implements SinkTaskContext, AutoCloseable {
  public static final TopicPartition PARTITION = new TopicPartition("people", 0);

  /** The reason of each dead letter, by offset. */
  public final Map<Long, String> deadLetters = new TreeMap<>();

  final Set<TopicPartition> paused = new HashSet<>();
  final Map<TopicPartition, Long> rewound = new HashMap<>();
  ErrantRecordReporter reporter =
      (record, error) -> {
        deadLetters.put(record.originalKafkaOffset(), error.getMessage());
        return CompletableFuture.completedFuture(null);
      };
  SinkTask task;
  private long nextOffset;

  public void withoutDeadLetterQueue() {
    reporter = null;
  }

  public void start(SinkTask next, Map<String, String> config) {
    close();
    task = next;
    task.initialize(this);
    task.start(config);
    task.open(assignment());
  }

  /** The next record of the partition. A struct brings its schema. */
  public SinkRecord record(Object key, Object value) {
    return new SinkRecord(
        PARTITION.topic(), 0, schemaOf(key), key, schemaOf(value), value, nextOffset++);
  }

  public void put(List<SinkRecord> records) {
    task.put(records);
  }

  /** Puts the records, and polls on until all offsets can be committed. */
  public void deliver(List<SinkRecord> records) {
    put(records);
    awaitCommitted(nextOffset);
  }

  public void awaitCommitted(long offset) {
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofMinutes(1))
        .until(() -> committable() == offset);
  }

  /** What Connect would commit after a poll that brought nothing. */
  public long committable() {
    task.put(List.of());
    return task.preCommit(Map.of(PARTITION, new OffsetAndMetadata(nextOffset)))
        .get(PARTITION)
        .offset();
  }

  @Override
  public Map<String, String> configs() {
    return Map.of();
  }

  @Override
  public void offset(Map<TopicPartition, Long> offsets) {
    rewound.putAll(offsets);
  }

  @Override
  public void offset(TopicPartition partition, long offset) {
    rewound.put(partition, offset);
  }

  @Override
  public void timeout(long timeoutMs) {}

  @Override
  public Set<TopicPartition> assignment() {
    return Set.of(PARTITION);
  }

  @Override
  public void pause(TopicPartition... partitions) {
    paused.addAll(List.of(partitions));
  }

  @Override
  public void resume(TopicPartition... partitions) {
    List.of(partitions).forEach(paused::remove);
  }

  @Override
  public void requestCommit() {}

  @Override
  public ErrantRecordReporter errantRecordReporter() {
    return reporter;
  }

  @Override
  public void close() {
    if (task != null) {
      task.close(assignment());
      task.stop();
      task = null;
    }
  }

  private static Schema schemaOf(Object value) {
    return value instanceof Struct struct ? struct.schema() : null;
  }
}
