package io.millrace.sink.task;

import io.millrace.common.task.Metric;
import io.millrace.common.task.TaskServices;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Hands rejected records to Connect's reporter, which must happen on the task's thread. */
final class DeadLetters {
  private static final long LARGE_BYTES = 256 << 10;
  private static final int REPORTS_OF_A_LARGE_RECORD = 3;

  private record Rejection(Entry entry, String reason) {}

  private record Report(Entry entry, Future<Void> stored) {}

  private final Queue<Rejection> rejections = new ConcurrentLinkedQueue<>();
  private final Deque<Report> reports = new ArrayDeque<>();
  private final @Nullable ErrantRecordReporter reporter;
  private final boolean hasTopic;
  private final TaskServices task;

  DeadLetters(@Nullable ErrantRecordReporter reporter, boolean hasTopic, TaskServices task) {
    this.reporter = reporter;
    this.hasTopic = hasTopic;
    this.task = task;
  }

  /** Any thread may add. */
  void add(Entry entry, String reason) {
    rejections.add(new Rejection(entry, task.redactor().redact(reason)));
  }

  /** Reports what was added, and finishes the records that the dead-letter queue now has. */
  void advance() throws InterruptedException {
    for (Rejection rejection = rejections.poll();
        rejection != null;
        rejection = rejections.poll()) {
      report(rejection.entry, rejection.reason);
    }
    while (!reports.isEmpty() && reports.getFirst().stored.isDone()) {
      Report report = reports.removeFirst();
      try {
        report.stored.get();
      } catch (ExecutionException e) {
        throw new ConnectException(
            "The dead-letter queue did not take " + report.entry, e.getCause());
      }
      report.entry.finish();
    }
  }

  private void report(Entry entry, String reason) {
    SinkRecord record = entry.record();
    if (record == null) {
      return;
    }
    task.metrics().count(Metric.REJECTED);
    DataException rejection = new DataException("Rejected " + entry + ": " + reason);
    if (reporter == null) {
      throw rejection;
    }
    Future<Void> stored = reporter.report(record, rejection);
    // Connect passes off a send that failed at once, as one does for its size, as a success.
    // Kafka's answer is seldom that quick, and not several times in a row.
    for (int tries = 1; hasTopic && entry.bytes() > LARGE_BYTES && stored.isDone(); tries++) {
      if (tries == REPORTS_OF_A_LARGE_RECORD) {
        throw new ConnectException(
            "The dead-letter queue did not take "
                + entry
                + ", which may exceed producer.override.max.request.size",
            rejection);
      }
      stored = reporter.report(record, rejection);
    }
    reports.add(new Report(entry, stored));
  }
}
