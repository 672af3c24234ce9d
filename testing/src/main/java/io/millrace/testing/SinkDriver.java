package io.millrace.testing;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;

/** Drives a sink task as a worker does, for one partition of each topic. */
public class SinkDriver implements SinkTaskContext, AutoCloseable {
  public static final TopicPartition PARTITION = new TopicPartition("people", 0);

  /** The reason of each dead letter, by offset. */
  public final Map<Long, String> deadLetters = new TreeMap<>();

  public final Set<TopicPartition> paused = new HashSet<>();
  private final Map<TopicPartition, Long> rewound = new HashMap<>();
  public @Nullable ErrantRecordReporter reporter =
      (record, error) -> {
        deadLetters.put(record.originalKafkaOffset(), error.getMessage());
        return CompletableFuture.completedFuture(null);
      };
  private @Nullable SinkTask task;
  private final Map<TopicPartition, Long> nextOffsets = new HashMap<>(Map.of(PARTITION, 0L));

  public SinkTask task() {
    return requireNonNull(task);
  }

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
  public SinkRecord record(@Nullable Object key, @Nullable Object value) {
    return record(PARTITION.topic(), key, value);
  }

  public SinkRecord record(String topic, @Nullable Object key, @Nullable Object value) {
    long offset = nextOffsets.merge(new TopicPartition(topic, 0), 1L, Long::sum) - 1;
    return new SinkRecord(topic, 0, schemaOf(key), key, schemaOf(value), value, offset);
  }

  public boolean isPaused(String topic) {
    task().put(List.of());
    return paused.contains(new TopicPartition(topic, 0));
  }

  public void put(List<SinkRecord> records) {
    task().put(records);
  }

  /** Puts the records, and polls on until all offsets can be committed. */
  public void deliver(List<SinkRecord> records) {
    put(records);
    awaitAllCommitted();
  }

  public void awaitAllCommitted() {
    eventually().until(() -> committed().equals(consumed()));
  }

  /**
   * Polls until the task seeks, and returns the offset. The caller then puts records from there.
   */
  public long awaitSeek() {
    eventually()
        .until(
            () -> {
              // Connect seeks before it puts again.
              if (!rewound.containsKey(PARTITION)) {
                task().put(List.of());
              }
              return rewound.containsKey(PARTITION);
            });
    assertThat(requireNonNull(task().preCommit(consumed()).get(PARTITION)).offset())
        .isEqualTo(rewound.get(PARTITION));
    return requireNonNull(rewound.remove(PARTITION));
  }

  public void awaitCommitted(long offset) {
    eventually().until(() -> committable() == offset);
  }

  public static ConditionFactory eventually() {
    return await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofSeconds(45));
  }

  /** What Connect would commit after a poll that brought nothing. */
  public long committable() {
    return requireNonNull(committed().get(PARTITION)).offset();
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
    return Set.copyOf(nextOffsets.keySet());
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
  public @Nullable ErrantRecordReporter errantRecordReporter() {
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

  private Map<TopicPartition, OffsetAndMetadata> committed() {
    task().put(List.of());
    return task().preCommit(consumed());
  }

  private Map<TopicPartition, OffsetAndMetadata> consumed() {
    return nextOffsets.entrySet().stream()
        .collect(
            Collectors.toMap(Map.Entry::getKey, next -> new OffsetAndMetadata(next.getValue())));
  }

  private static @Nullable Schema schemaOf(@Nullable Object value) {
    return value instanceof Struct struct ? struct.schema() : null;
  }
}
