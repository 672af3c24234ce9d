package io.millrace.sink.task;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** Writes batches to a target, on background threads. */
public interface Writer extends AutoCloseable {
  Limits limits();

  /**
   * Gives each record an outcome, in the batch's order. Records of one key are in their partition's
   * order, so a writer that asks to retry one must not write the later ones.
   *
   * @throws Outage to have the whole batch tried again later
   * @throws BatchRefused to have it split until the bad record is found; anything else fails the
   *     task
   */
  List<Outcome> write(List<SinkRecord> batch) throws InterruptedException;

  /**
   * Whether the target remembers how far it has been written, and skips what comes again. Nothing
   * may then be written beyond a rejected record until the dead-letter queue has that: a call that
   * rejects one answers {@link Outcome#AGAIN} for those that it would have written.
   */
  default boolean storesOffsets() {
    return false;
  }

  /** For a target that stores offsets itself: the next one that it needs of each partition. */
  default Map<TopicPartition, Long> resumeFrom(Collection<TopicPartition> assigned) {
    return Map.of();
  }

  /**
   * Breaks off the writes in progress, so that they cannot land after those of the partitions' next
   * owner. They end in an {@link Outage}. Called from another thread; must not wait.
   */
  void cancel();

  /** Called once, when no write is in progress. */
  @Override
  void close();

  /**
   * How much a writer takes at once.
   *
   * @param bytes the heap that a batch's records may hold
   * @param concurrency how many batches may be in progress; they never share a key, and with 1 all
   *     records keep their order
   */
  record Limits(int records, long bytes, int concurrency) {}
}
