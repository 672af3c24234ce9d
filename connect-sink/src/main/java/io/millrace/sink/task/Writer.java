package io.millrace.sink.task;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** Writes batches to a target, on background threads. */
public interface Writer extends AutoCloseable {
  Limits limits();

  /**
   * Says which batches each record may be in, and never throws. Without one, batches are cut from
   * the records as they come, which keeps a key in order only where one batch is written at a time.
   */
  default Optional<Function<SinkRecord, Placement>> placer() {
    return Optional.empty();
  }

  /**
   * Gives each record an outcome, in the batch's order. Records of one key are in their partition's
   * order, so a writer that asks to retry one must not write the later ones.
   *
   * @throws Outage to have the whole batch tried again later
   * @throws Rewind to have partitions read again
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

  /**
   * False where a record that is written twice does harm. Commits then wait for the writes in
   * progress, and a thread writes nothing beyond a rejected record until the dead-letter queue has
   * that. It may turn false when the placer meets such a record.
   */
  default boolean isRepeatable() {
    return true;
  }

  /**
   * How long a write may take, where a batch may be cut anywhere. One that runs into this limit is
   * halved, since it might never fit.
   */
  default Optional<Duration> timeout() {
    return Optional.empty();
  }

  /** How many batches may be in progress from now on; at most what {@link #limits} says. */
  default int concurrency() {
    return limits().concurrency();
  }

  /**
   * For a writer that answers {@link Outcome.Later} and takes one batch at a time: does the work
   * that is due. Called after each batch, when the dead-letter queue has its rejected records if
   * the target {@link #storesOffsets}, and several times a second while none comes.
   *
   * @throws Rewind to have partitions read again
   */
  default void tend() throws InterruptedException {}

  /**
   * Drops what it keeps of partitions that were taken away. They may come back from an earlier
   * offset. Called on a writer's thread; with one of those, behind the last of their old records.
   */
  default void forget(Collection<TopicPartition> revoked) {}

  /**
   * Breaks off the writes in progress, so that they cannot land after those of the partitions' next
   * owner. They end in an {@link Outage}. Called from another thread; must not wait.
   */
  void cancel();

  /** As {@link #cancel}, when the task stops and no write will follow. */
  default void stop() {
    cancel();
  }

  /** Called once, when no write is in progress. */
  @Override
  void close();

  /**
   * How much a writer takes at once.
   *
   * @param bytes the heap that a batch's records may hold
   * @param concurrency how many batches may be in progress; above 1 it takes a {@link #placer}
   */
  record Limits(int records, long bytes, int concurrency) {}
}
