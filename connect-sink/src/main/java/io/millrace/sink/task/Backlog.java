package io.millrace.sink.task;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.TopicPartition;

/**
 * The records that wait for a writer. A batch is whatever has gathered while the writer was busy,
 * so a lone record goes at once and a flood goes in full batches.
 */
final class Backlog {
  private static final long LEAST_CAPACITY = 16 << 20;
  private static final Duration HOLD = Duration.ofMillis(500);
  private static final long LOOK_EVERY_MS = 100;

  private final Writer writer;
  private final long capacity;

  private final Line waiting;
  private final Map<TopicPartition, Hold> holds = new HashMap<>();
  // Held records that are being tried again; more of their partitions would only pile up.
  private final Set<TopicPartition> onTrial = new HashSet<>();
  private long bytes;
  private long heldBytes;
  private int inProgress;

  /** The records of a partition that are set aside, so that those of others can go first. */
  private record Hold(List<Entry> entries, long endNanos) {}

  Backlog(Writer writer) {
    this.writer = writer;
    Writer.Limits limits = writer.limits();
    this.waiting =
        writer
            .placer()
            .<Line>map(placer -> new KeyedLine(placer, limits.bytes()))
            .orElseGet(() -> new PlainLine(limits));
    // A full batch in progress, and the next one ready.
    this.capacity = Math.max(LEAST_CAPACITY, 2 * limits.bytes());
  }

  synchronized void add(List<Entry> entries) {
    for (Entry entry : entries) {
      bytes += entry.bytes();
      enqueue(entry);
    }
    notifyAll();
  }

  /** Waits at most {@code limit} for room, and tells whether there is some. */
  synchronized boolean awaitRoom(Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (isFull() && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    return !isFull();
  }

  /** The partitions of which no more should be read, as their records wait for others. */
  synchronized Set<TopicPartition> held() {
    Set<TopicPartition> held = new HashSet<>(onTrial);
    held.addAll(holds.keySet());
    return held;
  }

  /** The next batch; empty if none may go within a short wait. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  synchronized List<Entry> take() throws InterruptedException {
    endHolds();
    List<Entry> batch = next();
    if (!batch.isEmpty()) {
      return batch;
    }
    wait(LOOK_EVERY_MS);
    return next();
  }

  /** Ends a batch. Its {@code unsettled} records, and the rest of their partitions, are held. */
  synchronized void release(List<Entry> batch, List<Entry> unsettled) {
    inProgress--;
    for (Entry entry : batch) {
      bytes -= entry.bytes();
      waiting.release(entry);
    }
    if (!onTrial.isEmpty()) {
      batch.forEach(entry -> onTrial.remove(entry.partition()));
    }
    for (Entry entry : unsettled) {
      holds.computeIfAbsent(
          entry.partition(),
          partition -> new Hold(new ArrayList<>(), System.nanoTime() + HOLD.toNanos()));
      bytes += entry.bytes();
      enqueue(entry);
    }
    if (!unsettled.isEmpty()) {
      waiting.drain().forEach(this::enqueue);
    }
    notifyAll();
  }

  private List<Entry> next() {
    int freeWriters = writer.concurrency() - inProgress;
    List<Entry> batch = freeWriters > 0 ? waiting.take(freeWriters) : List.of();
    inProgress += batch.isEmpty() ? 0 : 1;
    return batch;
  }

  // Held records get room of their own, or they would keep out those that they wait for.
  private boolean isFull() {
    return bytes - Math.min(heldBytes, 2 * capacity) >= capacity;
  }

  private void enqueue(Entry entry) {
    Hold hold = holds.isEmpty() ? null : holds.get(entry.partition());
    if (hold == null) {
      waiting.add(entry);
    } else {
      hold.entries.add(entry);
      heldBytes += entry.bytes();
    }
  }

  /** Puts records that have waited long enough at the back, behind those that they waited for. */
  private void endHolds() {
    for (Iterator<Hold> all = holds.values().iterator(); all.hasNext(); ) {
      Hold hold = all.next();
      if (hold.endNanos - System.nanoTime() <= 0) {
        all.remove();
        onTrial.add(hold.entries.get(0).partition());
        hold.entries.sort(Comparator.comparingLong(Entry::offset));
        for (Entry entry : hold.entries) {
          heldBytes -= entry.bytes();
          entry.addWait(HOLD);
          waiting.add(entry);
        }
      }
    }
  }
}
