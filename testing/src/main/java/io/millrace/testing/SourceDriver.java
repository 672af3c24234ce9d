package io.millrace.testing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/** Drives a source task in this JVM as a worker does, and stores its offsets in a map. */
public class SourceDriver implements SourceTaskContext, OffsetStorageReader, AutoCloseable {
  private static final RecordMetadata STORED =
      new RecordMetadata(new TopicPartition("any", 0), 0, 0, 0, 0, 0);

  private final Map<Map<String, ?>, Map<String, ?>> offsets = new ConcurrentHashMap<>();
  private final Deque<SourceRecord> polled = new ArrayDeque<>();
  private @Nullable SourceTask task;

  /** Stops any earlier task, and loses what it had polled and not stored. */
  public void start(SourceTask next, Map<String, String> config) {
    close();
    polled.clear();
    task = next;
    next.initialize(this);
    launch(next, config);
  }

  protected void launch(SourceTask initialized, Map<String, String> config) {
    initialized.start(config);
  }

  protected SourceTask task() {
    return requireNonNull(task);
  }

  /** The next record, neither acknowledged nor stored; null if a poll brings none. */
  public @Nullable SourceRecord poll() throws InterruptedException {
    if (polled.isEmpty()) {
      polled.addAll(requireNonNullElse(task().poll(), List.of()));
    }
    return polled.poll();
  }

  public boolean hasPolled() {
    return !polled.isEmpty();
  }

  /** Waits for the next record, acknowledges it and stores its offset. */
  public SourceRecord next() throws InterruptedException {
    SourceRecord record = poll();
    while (record == null) {
      record = poll();
    }
    return acknowledge(record);
  }

  /** Returns the record as Kafka has it; the task lets go of the value at its next poll. */
  public SourceRecord acknowledge(SourceRecord record) throws InterruptedException {
    store(record);
    task().commitRecord(record, STORED);
    return record.newRecord(
        record.topic(),
        null,
        record.keySchema(),
        record.key(),
        record.valueSchema(),
        record.value(),
        null);
  }

  protected void store(SourceRecord record) {
    store(record.sourcePartition(), record.sourceOffset());
  }

  /** A null erases the partition's offset. */
  public void store(Map<String, ?> partition, @Nullable Map<String, ?> offset) {
    offsets.compute(partition, (same, old) -> offset);
  }

  public void forgetOffsets() {
    offsets.clear();
  }

  /** The offset of the only source partition. */
  public Map<String, Object> storedOffset() {
    assertThat(offsets).hasSize(1);
    return new HashMap<>(offsets.values().iterator().next());
  }

  public Map<Map<String, ?>, Map<String, ?>> offsets() {
    return Map.copyOf(offsets);
  }

  @Override
  public <T> Map<Map<String, T>, Map<String, Object>> offsets(
      Collection<Map<String, T>> partitions) {
    Map<Map<String, T>, Map<String, Object>> found = new HashMap<>();
    partitions.forEach(partition -> found.put(partition, offset(partition)));
    return found;
  }

  @Override
  public <T> @Nullable Map<String, Object> offset(Map<String, T> partition) {
    Map<String, ?> offset = offsets.get(partition);
    return offset == null ? null : new HashMap<>(offset);
  }

  @Override
  public Map<String, String> configs() {
    return Map.of();
  }

  @Override
  public OffsetStorageReader offsetStorageReader() {
    return this;
  }

  @Override
  public void close() {
    if (task != null) {
      task.stop();
      task = null;
    }
  }
}
