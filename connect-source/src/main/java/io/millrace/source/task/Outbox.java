package io.millrace.source.task;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.connect.errors.ConnectException;

/** The queue between the readers and {@code poll}, bounded in bytes. */
final class Outbox {
  // Enough to keep Connect busy. What waits here is copied by each garbage collection.
  private static final int CAPACITY_BYTES = 4 << 20;

  private final Semaphore room = new Semaphore(CAPACITY_BYTES, true);
  private final BlockingQueue<Supplier<Batch>> entries = new LinkedBlockingQueue<>();

  /** Some records, and the heap that they hold. */
  record Batch(List<TrackedRecord> records, long bytes) {}

  /** Waits for room. A page larger than the whole queue goes in alone. */
  void put(List<TrackedRecord> records, long bytes) throws InterruptedException {
    if (records.isEmpty()) {
      return;
    }
    int taken = (int) Math.min(bytes, CAPACITY_BYTES);
    room.acquire(taken);
    entries.add(
        () -> {
          room.release(taken);
          return new Batch(records, bytes);
        });
  }

  /** The failure waits its turn, so that the pages before it are still delivered. */
  void fail(ConnectException failure) {
    entries.add(
        () -> {
          throw failure;
        });
  }

  Batch take(Duration limit) throws InterruptedException {
    Supplier<Batch> entry = entries.poll(limit.toMillis(), TimeUnit.MILLISECONDS);
    return entry == null ? new Batch(List.of(), 0) : entry.get();
  }
}
