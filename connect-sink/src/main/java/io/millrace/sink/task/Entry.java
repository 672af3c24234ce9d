package io.millrace.sink.task;

import io.millrace.common.value.Footprint;
import java.time.Duration;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** A record on its way from {@code put} to the target. */
final class Entry {
  private static final long LOOK_EVERY_MS = 5;

  // A transform may rename the topic; Connect commits by what it consumed.
  private final TopicPartition partition;
  private final long offset;
  private final long bytes;
  private volatile @Nullable SinkRecord record;
  private Outcome.@Nullable Later later;
  private Duration waited = Duration.ZERO;

  Entry(SinkRecord record) {
    this.record = record;
    this.partition = Partitions.of(record);
    this.offset = record.originalKafkaOffset();
    // Connect's own wrapper keeps the record's bytes as well, for the dead-letter queue.
    this.bytes = 2 * (Footprint.of(record.key()) + Footprint.of(record.value()));
  }

  TopicPartition partition() {
    return partition;
  }

  long offset() {
    return offset;
  }

  long bytes() {
    return bytes;
  }

  /** The record; null once it is finished, or its partition has gone to another task. */
  @Nullable SinkRecord record() {
    return record;
  }

  /** How long it has been held for records of other partitions. Outages do not count. */
  Duration waited() {
    return waited;
  }

  void addWait(Duration more) {
    waited = waited.plus(more);
  }

  boolean isFinished() {
    return record == null;
  }

  void awaitFinished() throws InterruptedException {
    while (!isFinished()) {
      Thread.sleep(LOOK_EVERY_MS);
    }
  }

  void finish() {
    record = null;
  }

  /** Lets go of the record, whose offset must still wait for the writer. */
  void finishLater(Outcome.Later outcome) {
    later = outcome;
    finish();
  }

  /** What a finished record still waits for. */
  Outcome.@Nullable Later later() {
    return later;
  }

  @Override
  public String toString() {
    return "the record at offset " + offset + " of " + partition;
  }
}
