package io.millrace.common.task;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds in bytes what Connect has polled and Kafka has not yet confirmed. The producer's buffer
 * does not: it counts compressed bytes, and none of the objects that Connect keeps for each record.
 */
public final class InFlight {
  private static final long CAPACITY_BYTES = 64 << 20;
  private static final long BYTES_AROUND_A_RECORD = 1000;
  private static final long WAIT_MS = 2;

  private final Transactions transactions = new Transactions();
  private final AtomicLong acknowledged = new AtomicLong();
  private final Deque<Batch> batches = new ArrayDeque<>();
  private long sent;
  private long bytes;

  private record Batch(long end, long bytes) {}

  /** Whether a poll may give more; if not, this has waited a moment. */
  public boolean awaitRoom() throws InterruptedException {
    long settled = transactions.poll() ? sent : acknowledged.get();
    while (!batches.isEmpty() && batches.getFirst().end <= settled) {
      bytes -= batches.removeFirst().bytes;
    }
    if (bytes < CAPACITY_BYTES) {
      return true;
    }
    Thread.sleep(WAIT_MS);
    return false;
  }

  /** A poll gives so many records, whose values keep this much heap until they are confirmed. */
  public void add(int records, long valueBytes) {
    if (records > 0) {
      sent += records;
      batches.addLast(new Batch(sent, valueBytes + BYTES_AROUND_A_RECORD * records));
      bytes += batches.getLast().bytes;
    }
  }

  /** For any thread. */
  public void acknowledge() {
    acknowledged.incrementAndGet();
  }

  /** For the task's {@code commit}. */
  public void commit() {
    transactions.commit();
  }
}
