package io.millrace.sink.task;

import io.millrace.common.task.Interrupts;
import io.millrace.common.task.Metric;
import io.millrace.common.task.TaskServices;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that take batches from the backlog to the writer. They own the writer. */
final class WriterThreads {
  private static final Logger LOG = LoggerFactory.getLogger(WriterThreads.class);
  private static final long STOP_WAIT_MS = 500;

  private final Writer writer;
  private final Backlog backlog;
  private final Gate gate;
  private final Rewinds rewinds;
  private final DeadLetters deadLetters;
  private final TaskServices task;
  private final List<Thread> threads = new ArrayList<>();
  private final AtomicInteger running;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Set<String> reasonsLogged = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final Set<TopicPartition> revoked = new HashSet<>();
  private volatile Outcome.@Nullable Later watched;

  WriterThreads(
      Writer writer,
      Backlog backlog,
      Gate gate,
      Rewinds rewinds,
      DeadLetters deadLetters,
      TaskServices task) {
    this.writer = writer;
    this.backlog = backlog;
    this.gate = gate;
    this.rewinds = rewinds;
    this.deadLetters = deadLetters;
    this.task = task;
    this.running = new AtomicInteger(writer.limits().concurrency());
    for (int i = 0; i < writer.limits().concurrency(); i++) {
      threads.add(task.id().startThread("writer", this::work));
    }
  }

  void throwIfFailed() {
    Throwable cause = failure.get();
    if (cause != null) {
      throw task.redactor().failure(cause);
    }
  }

  /**
   * Takes partitions away, and returns what {@code abandon} does. The writer never goes on from
   * records that were abandoned without first forgetting their partitions.
   */
  synchronized boolean revoke(Collection<TopicPartition> partitions, BooleanSupplier abandon) {
    revoked.addAll(partitions);
    return abandon.getAsBoolean();
  }

  void stop() throws InterruptedException {
    threads.forEach(Interrupts::untilEnded);
    writer.stop();
    if (!closed.await(STOP_WAIT_MS, TimeUnit.MILLISECONDS)) {
      LOG.info("{}: a write is still ending; its records were not committed", task.id());
    }
  }

  private void work() {
    try {
      while (!Thread.currentThread().isInterrupted()) {
        List<Entry> batch = backlog.take();
        if (!batch.isEmpty()) {
          forgetRevoked();
          List<Entry> waiting =
              gate.pass(new Delivery(writer, rewinds, task, batch, this::settle)::run);
          if (waiting.size() < batch.size()) {
            task.metrics().succeeded();
          }
          if (!writer.isRepeatable()) {
            awaitReported(batch, waiting);
          }
          backlog.release(batch, waiting);
        }
        forgetRevoked();
        tend();
      }
    } catch (InterruptedException e) {
      LOG.debug("{}: stopped writing", task.id());
    } catch (RuntimeException | Error e) {
      failure.compareAndSet(null, e);
    } finally {
      if (running.decrementAndGet() == 0) {
        writer.close();
        closed.countDown();
      }
    }
  }

  private void tend() throws InterruptedException {
    try {
      writer.tend();
    } catch (Rewind rewind) {
      rewinds.request(rewind);
    }
  }

  // If a rejection fails the task, whatever was written beyond it is written again at each restart.
  private static void awaitReported(List<Entry> batch, List<Entry> waiting)
      throws InterruptedException {
    for (Entry entry : batch) {
      if (!waiting.contains(entry)) {
        entry.awaitFinished();
      }
    }
  }

  private void forgetRevoked() {
    List<TopicPartition> gone;
    synchronized (this) {
      gone = List.copyOf(revoked);
      revoked.clear();
    }
    writer.forget(gone);
  }

  private void settle(Entry entry, Outcome outcome) {
    if (outcome instanceof Outcome.Rejected rejected) {
      deadLetters.add(entry, rejected.reason());
    } else if (outcome instanceof Outcome.Skipped skipped) {
      if (reasonsLogged.add(skipped.reason())) {
        LOG.warn(
            "{}: skipped {}, and will skip any like it: {}", task.id(), entry, skipped.reason());
      }
      task.metrics().count(Metric.SKIPPED);
      entry.finish();
    } else if (outcome instanceof Outcome.Later later) {
      if (!later.equals(watched)) {
        watched = later;
        CompletionStage<?> durable = later.durable();
        durable.whenComplete((result, problem) -> failure.compareAndSet(null, problem));
      }
      entry.finishLater(later);
    } else {
      task.metrics().count(Metric.RECORDS);
      entry.finish();
    }
  }
}
