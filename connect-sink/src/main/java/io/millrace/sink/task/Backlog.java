package io.millrace.sink.task;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * The records that wait for a writer. A batch is whatever has gathered while the writer was busy,
 * so a lone record goes at once and a flood goes in full batches.
 */
final class Backlog {
  private static final long LEAST_CAPACITY = 16 << 20;

  private final Writer.Limits limits;
  private final long capacity;

  @SuppressWarnings("JdkObsolete") // Batches are taken from the middle.
  private final List<Entry> waiting = new LinkedList<>();

  private final Set<Object> keysInProgress = new HashSet<>();
  private long bytes;

  /** The records of one write, and the keys that no other batch may have meanwhile. */
  record Batch(List<Entry> entries, Set<Object> keys, long bytes) {}

  Backlog(Writer.Limits limits) {
    this.limits = limits;
    // A full batch in progress, and the next one ready.
    this.capacity = Math.max(LEAST_CAPACITY, 2 * limits.bytes());
  }

  synchronized void add(List<Entry> entries) {
    waiting.addAll(entries);
    entries.forEach(entry -> bytes += entry.bytes());
    notifyAll();
  }

  /** Waits at most {@code limit} for room, and tells whether there is some. */
  synchronized boolean awaitRoom(Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (bytes >= capacity && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    return bytes < capacity;
  }

  synchronized Batch take() throws InterruptedException {
    Batch batch = gather();
    while (batch.entries().isEmpty()) {
      wait();
      batch = gather();
    }
    keysInProgress.addAll(batch.keys());
    return batch;
  }

  synchronized void release(Batch batch) {
    bytes -= batch.bytes();
    keysInProgress.removeAll(batch.keys());
    notifyAll();
  }

  private Batch gather() {
    List<Entry> entries = new ArrayList<>();
    Set<Object> keys = new HashSet<>();
    long size = 0;
    Iterator<Entry> candidates = waiting.iterator();
    while (candidates.hasNext() && entries.size() < limits.records() && size < limits.bytes()) {
      Entry entry = candidates.next();
      Object key = limits.concurrency() == 1 ? null : key(entry.record());
      if (key != null && keysInProgress.contains(key)) {
        continue;
      }
      candidates.remove();
      entries.add(entry);
      size += entry.bytes();
      if (key != null) {
        keys.add(key);
      }
    }
    return new Batch(entries, keys, size);
  }

  private static @Nullable Object key(@Nullable SinkRecord record) {
    Object key = record == null ? null : record.key();
    return key instanceof byte[] raw ? ByteBuffer.wrap(raw) : key;
  }
}
