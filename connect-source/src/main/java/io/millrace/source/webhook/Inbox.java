package io.millrace.source.webhook;

import io.millrace.common.value.Footprint;
import io.millrace.common.value.StoredFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Holds a request's records from their arrival until Connect has acknowledged them all.
 *
 * <ul>
 *   <li>The answer is {@link Answer#STORED} only after the last acknowledgement.
 *   <li>What is queued or unacknowledged is bounded in bytes; past that a request is refused at
 *       once.
 *   <li>The records of a request that timed out are still sent, as its sender may never try again.
 * </ul>
 */
final class Inbox implements AutoCloseable {
  static final int CAPACITY_BYTES = 32 << 20;

  private static final int RECORD_BYTES = 256;
  private static final long POLL_WAIT_MS = 100;

  private static final Map<String, String> PARTITION = Map.of("source", "webhook");

  private final BlockingQueue<List<EventRecord>> queue = new LinkedBlockingQueue<>();
  private final Set<Delivery> unsettled = ConcurrentHashMap.newKeySet();
  private final Semaphore room = new Semaphore(CAPACITY_BYTES);
  private final AtomicLong sequence = new AtomicLong();
  private final String topic;
  private List<EventRecord> taken = List.of();
  private volatile boolean closed;

  Inbox(String topic) {
    this.topic = topic;
  }

  CompletableFuture<Answer> offer(List<Events.Event> events) {
    if (events.isEmpty()) {
      return CompletableFuture.completedFuture(Answer.STORED);
    }
    long footprint = 0;
    for (Events.Event event : events) {
      footprint += RECORD_BYTES + Footprint.of(event.key()) + Footprint.of(event.value().value());
    }
    // A request larger than the whole inbox goes in alone.
    Delivery delivery = new Delivery(events.size(), (int) Math.min(footprint, CAPACITY_BYTES));
    if (!room.tryAcquire(delivery.bytes)) {
      throw Refusal.unavailable("Too many events are waiting for Kafka");
    }
    unsettled.add(delivery);
    if (closed) {
      throw stopping();
    }
    List<EventRecord> records = new ArrayList<>(events.size());
    for (Events.Event event : events) {
      records.add(new EventRecord(event, topic, sequence.incrementAndGet(), delivery));
    }
    queue.add(records);
    return delivery.answer;
  }

  /** Everything that waits, as soon as anything does: each sender is waiting for its answer. */
  @Nullable List<SourceRecord> take() throws InterruptedException {
    taken = List.of();
    List<EventRecord> first = queue.poll(POLL_WAIT_MS, TimeUnit.MILLISECONDS);
    if (first == null) {
      return null;
    }
    List<List<EventRecord>> more = new ArrayList<>();
    queue.drainTo(more);
    taken = new ArrayList<>(first);
    more.forEach(taken::addAll);
    return Collections.unmodifiableList(taken);
  }

  /** Those of the last {@link #take}. */
  List<? extends SourceRecord> unacknowledged() {
    return taken.stream().filter(record -> !record.isAcknowledged.get()).toList();
  }

  /** False for a record that was acknowledged before. */
  boolean acknowledge(SourceRecord record, boolean mayBeLost) {
    if (((EventRecord) record).isAcknowledged.getAndSet(true)) {
      return false;
    }
    Delivery delivery = ((EventRecord) record).delivery;
    if (mayBeLost) {
      delivery.answer.completeExceptionally(
          Refusal.unavailable(
              "Connect dropped an event, and with errors.tolerance=all that may be a failure"));
    }
    if (delivery.outstanding.decrementAndGet() == 0) {
      unsettled.remove(delivery);
      room.release(delivery.bytes);
      delivery.answer.complete(Answer.STORED);
    }
    return true;
  }

  @Override
  public void close() {
    closed = true;
    unsettled.forEach(delivery -> delivery.answer.completeExceptionally(stopping()));
  }

  private static Refusal stopping() {
    return Refusal.unavailable("The connector is stopping");
  }

  private static final class Delivery {
    final CompletableFuture<Answer> answer = new CompletableFuture<>();
    final AtomicInteger outstanding;
    final int bytes;

    Delivery(int records, int bytes) {
      this.outstanding = new AtomicInteger(records);
      this.bytes = bytes;
    }
  }

  /**
   * Nothing is ever resumed from its offset. That only tells equal events apart, which an
   * exactly-once worker would otherwise acknowledge once.
   */
  private static final class EventRecord extends SourceRecord {
    final Delivery delivery;
    final AtomicBoolean isAcknowledged = new AtomicBoolean();

    EventRecord(Events.Event event, String topic, long sequence, Delivery delivery) {
      super(
          PARTITION,
          Map.of(StoredFormat.KEY, StoredFormat.OFFSET.version(), "sequence", sequence),
          topic,
          null,
          Schema.OPTIONAL_STRING_SCHEMA,
          event.key(),
          event.value().schema(),
          event.value().value(),
          null,
          event.headers());
      this.delivery = delivery;
    }
  }
}
