package io.millrace.common.task;

import io.millrace.common.secret.Redactor;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits out outages: the one place where Millrace tries something again. */
public final class Retries {
  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
  private static final long LONGEST_BACKOFF_MS = 30_000;

  private final TaskId task;
  private final Patience patience;
  private final TaskMetrics metrics;
  private final Redactor redactor;

  public Retries(TaskId task, Patience patience, TaskMetrics metrics, Redactor redactor) {
    this.task = task;
    this.patience = patience;
    this.metrics = metrics;
    this.redactor = redactor;
  }

  /** Runs the attempt until it throws no {@link Outage}, or the attempts run out. */
  public <T> T run(Attempt<T> attempt) throws InterruptedException {
    int failures = 0;
    try {
      while (true) {
        try {
          return attempt.run();
        } catch (Outage outage) {
          metrics.addOutages(failures++ == 0 ? 1 : 0);
          waitOut(outage, failures);
        }
      }
    } finally {
      metrics.addOutages(failures == 0 ? 0 : -1);
    }
  }

  private void waitOut(Outage outage, int failures) throws InterruptedException {
    // Stopping a task breaks its connections, which is no outage.
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (failures == patience.attempts()) {
      throw new ConnectException(
          "Gave up after " + failures + " attempts (" + Patience.ATTEMPTS + ")", outage);
    }
    long waitMs = Math.max(outage.leastWait().toMillis(), backoffMs(failures));
    LOG.warn(
        "{}: {}; attempt {} follows in {} ms",
        task,
        redactor.describe(outage),
        failures + 1,
        waitMs);
    metrics.countRetry();
    Thread.sleep(waitMs);
  }

  // The jitter keeps tasks that failed together from returning together.
  private long backoffMs(int failures) {
    long first = patience.firstWait().toMillis();
    long doubled =
        Math.min(first << Math.min(failures - 1, 20), Math.max(first, LONGEST_BACKOFF_MS));
    return doubled + ThreadLocalRandom.current().nextLong(doubled / 4 + 1);
  }

  /** Work that may meet an {@link Outage}. */
  public interface Attempt<T> {
    T run() throws InterruptedException;
  }
}
