package io.millrace.cdc;

import static java.util.Objects.requireNonNull;

import io.millrace.common.task.InFlight;
import io.millrace.common.task.Metric;
import io.millrace.common.task.TaskMetrics;
import io.millrace.common.value.Footprint;
import io.millrace.common.value.Notices;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Carries records from the thread that reads the database to Connect's, with their offsets. */
final class Outlet {
  private static final long POLL_MS = 200;
  private static final long BATCH_BYTES = 2 << 20;

  private final CdcSettings settings;
  private final TaskMetrics metrics;
  private final BlockingQueue<Batch> batches = new ArrayBlockingQueue<>(1);
  private final InFlight inFlight = new InFlight();
  private volatile @Nullable RuntimeException failure;
  private volatile Optional<Instant> readUpTo = Optional.empty();

  private List<SourceRecord> batch = new ArrayList<>();
  private @Nullable Bookmark bookmark;
  private Map<String, Object> offset = Map.of();
  private boolean isOffsetSent = true;
  private long rows;
  private long tombstones;
  private long bytes;

  private record Batch(List<SourceRecord> records, long bytes) {}

  Outlet(CdcSettings settings, TaskMetrics metrics) {
    this.settings = settings;
    this.metrics = metrics;
    metrics.watch(() -> readUpTo);
  }

  boolean hasBookmark() {
    return bookmark != null;
  }

  Bookmark bookmark() {
    return requireNonNull(bookmark);
  }

  /** Sets the offset of the records that follow. */
  void moveTo(Bookmark next) {
    if (!next.equals(bookmark)) {
      bookmark = next;
      offset = next.offset();
      isOffsetSent = false;
    }
  }

  void add(String topic, SchemaAndValue key, SchemaAndValue value, @Nullable Headers headers)
      throws InterruptedException {
    append(topic, key, value, headers);

    rows++;
    tombstones += value.value() == null ? 1 : 0;
    bytes += Footprint.of(key.value()) + Footprint.of(value.value());
    if (bytes >= BATCH_BYTES) {
      flush();
    }
  }

  /** Marks the end of a run, with the counts since the task started. */
  void end(String runId) throws InterruptedException {
    moveTo(bookmark().ended(runId, rows, tombstones));
    beat();
  }

  /** All that the database logged before this moment has been read. */
  void reached(Instant moment) {
    readUpTo = Optional.of(moment);
    metrics.succeeded();
  }

  /** Sends an offset that no record has carried. */
  void beat() throws InterruptedException {
    if (!isOffsetSent) {
      notice(Notices.heartbeat());
    }
    flush();
  }

  // No value is the one form that every converter takes.
  void notice(Headers headers) {
    append(
        settings.heartbeatTopic(),
        new SchemaAndValue(Schema.STRING_SCHEMA, settings.name()),
        SchemaAndValue.NULL,
        headers);
  }

  void flush() throws InterruptedException {
    if (!batch.isEmpty()) {
      batches.put(new Batch(batch, bytes));
      metrics.succeeded();
      batch = new ArrayList<>();
      bytes = 0;
    }
  }

  /**
   * Fails the task, once Connect has all that came before. An exactly-once worker may never
   * acknowledge it all.
   */
  void fail(RuntimeException cause) {
    failure = cause;
  }

  @Nullable List<SourceRecord> poll() throws InterruptedException {
    RuntimeException cause = failure;
    if (cause != null && batches.isEmpty()) {
      throw cause;
    }
    Batch next = inFlight.awaitRoom() ? batches.poll(POLL_MS, TimeUnit.MILLISECONDS) : null;
    if (next == null) {
      return null;
    }
    inFlight.add(next.records.size(), next.bytes);
    return next.records;
  }

  void commit() {
    inFlight.commit();
  }

  /** A record that was not stored was filtered out. */
  void settle(SourceRecord record, boolean stored) {
    if (!Notices.isNotice(record)) {
      metrics.count(stored ? Metric.RECORDS : Metric.SKIPPED);
    }
    inFlight.acknowledge();
  }

  private void append(
      String topic, SchemaAndValue key, SchemaAndValue value, @Nullable Headers headers) {
    batch.add(
        new SourceRecord(
            settings.partition(),
            offset,
            topic,
            null,
            key.schema(),
            key.value(),
            value.schema(),
            value.value(),
            null,
            headers));
    isOffsetSent = true;
  }
}
