package io.millrace.sink.task;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * The unfinished records of each partition, for the task's thread alone.
 *
 * <p>An offset is committed only when every record below it is written, skipped or in the
 * dead-letter queue. Records above it may be written too, and are written again after a restart.
 */
final class Ledger {
  private final Map<TopicPartition, Deque<Entry>> partitions = new HashMap<>();

  void add(Entry entry) {
    partitions.computeIfAbsent(entry.partition(), partition -> new ArrayDeque<>()).add(entry);
  }

  /** Drops what is finished, and tells whether anything is left. */
  boolean settle() {
    for (Deque<Entry> entries : partitions.values()) {
      while (!entries.isEmpty() && entries.getFirst().isFinished()) {
        entries.removeFirst();
      }
    }
    partitions.values().removeIf(Deque::isEmpty);
    return !partitions.isEmpty();
  }

  /** Connect's own offsets, held back to the lowest unfinished record of each partition. */
  Map<TopicPartition, OffsetAndMetadata> safe(Map<TopicPartition, OffsetAndMetadata> consumed) {
    settle();
    Map<TopicPartition, OffsetAndMetadata> safe = new HashMap<>(consumed);
    partitions.forEach(
        (partition, entries) ->
            safe.replace(partition, new OffsetAndMetadata(entries.getFirst().offset())));
    return safe;
  }

  /** Gives up on the records of these partitions, and tells whether there were any. */
  boolean abandon(Collection<TopicPartition> revoked) {
    settle();
    for (TopicPartition partition : revoked) {
      // Last first: a writer that waits for one record must not find those behind it still open.
      partitions
          .getOrDefault(partition, new ArrayDeque<>())
          .descendingIterator()
          .forEachRemaining(Entry::finish);
    }
    return partitions.keySet().removeAll(Set.copyOf(revoked));
  }
}
