package io.millrace.source.task;

import io.millrace.common.config.ConnectSettings;
import io.millrace.common.secret.Redactor;
import io.millrace.common.task.InFlight;
import io.millrace.common.task.Interrupts;
import io.millrace.common.task.Metric;
import io.millrace.common.task.TaskMetrics;
import io.millrace.common.task.TaskServices;
import io.millrace.common.value.Notices;
import io.millrace.source.keys.Shelf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A started task. It owns the readers, their threads and the queue behind them. */
final class RunningSource implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RunningSource.class);
  private static final Duration POLL_WAIT = Duration.ofMillis(100);

  // Of a value, only its bytes are kept until Kafka has them.
  private static final int HEAP_PER_BYTE_SENT = 2;

  private final Outbox outbox = new Outbox();
  private final InFlight inFlight = new InFlight();
  private final List<Reader> readers = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();
  private final AtomicBoolean warnedOfDrops = new AtomicBoolean();
  private final TaskServices task;
  private final Optional<Shelf> shelf;
  private final boolean toleratesLoss;
  private final Optional<OutageNotice> outage;
  private final Optional<Nudge> nudge;
  private List<TrackedRecord> polled = List.of();

  RunningSource(
      Source source,
      Map<String, String> config,
      OffsetStorageReader offsets,
      BiFunction<ChangeDetection, TaskServices, Shelf> shelves) {
    Optional<ChangeDetection> changes = ChangeDetection.anyOf(source);
    task =
        TaskServices.open(
            config,
            source.polling().patience(),
            changes
                .map(
                    any ->
                        Redactor.all(
                            List.of(source.redactor(), Redactor.of(any.state().secrets()))))
                .orElseGet(source::redactor));
    shelf = changes.map(any -> shelves.apply(any, task));
    toleratesLoss = ConnectSettings.toleratesErrors(config);
    try {
      Room room = new Room();
      readers.addAll(source.open(task, room));
      Map<Map<String, String>, Map<String, Object>> stored =
          offsets.offsets(readers.stream().map(RecordMaker::partition).toList());
      outage =
          readers.stream()
              .findFirst()
              .map(
                  first ->
                      new OutageNotice(
                          first,
                          stored.get(first.partition()),
                          new RecordMaker(first, source.polling(), task),
                          task.retries().outages()));
      nudge =
          readers.stream()
              .findFirst()
              .map(first -> new Nudge(new RecordMaker(first, source.polling(), task)));
      for (Reader reader : readers) {
        threads.add(
            task.id()
                .startThread(
                    "reader",
                    new Runner(
                        reader,
                        Checkpoint.of(stored.get(reader.partition())),
                        source,
                        outbox,
                        room.shareOf(reader.partition()),
                        offsets,
                        shelf,
                        task)));
      }
    } catch (RuntimeException e) {
      close();
      throw task.redactor().failure(e);
    }
  }

  TaskMetrics metrics() {
    return task.metrics();
  }

  @Nullable List<SourceRecord> poll() throws InterruptedException {
    // Connect polls again only when it has converted all that it got before.
    polled.forEach(TrackedRecord::forgetValue);
    polled = List.of();
    if (!inFlight.awaitRoom()) {
      return null;
    }
    Outbox.Batch taken = outbox.take(POLL_WAIT);
    polled = outage.map(notice -> notice.orInPlaceOf(taken.records())).orElse(taken.records());
    polled = nudge.isPresent() ? nudge.get().orInPlaceOf(polled) : polled;
    inFlight.add(polled.size(), taken.bytes() / HEAP_PER_BYTE_SENT);
    return polled.isEmpty() ? null : Collections.unmodifiableList(polled);
  }

  void commit() {
    inFlight.commit();
  }

  /** A record without metadata was filtered out or, where errors are tolerated, perhaps lost. */
  void acknowledge(TrackedRecord record, boolean stored) {
    boolean mayBeLost = !stored && toleratesLoss;
    if (mayBeLost && !warnedOfDrops.getAndSet(true)) {
      LOG.warn(
          "{}: Connect dropped a record for {}. With errors.tolerance=all it may have failed to send it",
          task.id(),
          record.topic());
    }
    if (!stored) {
      task.metrics().count(Metric.SKIPPED);
    } else if (!Notices.isNotice(record)) {
      task.metrics().count(Metric.RECORDS);
    }
    inFlight.acknowledge();
    record.receipt().acknowledge(record, mayBeLost);
  }

  @Override
  public void close() {
    threads.forEach(Interrupts::untilEnded);
    readers.forEach(Reader::close);
    shelf.ifPresent(Shelf::close);
    task.close();
  }
}
