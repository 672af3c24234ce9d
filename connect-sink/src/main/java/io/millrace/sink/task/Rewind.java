package io.millrace.sink.task;

import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * A writer's word that its target lacks earlier records. The partitions are read again from these
 * offsets. Of a batch in progress it has written nothing, and that comes back without their
 * records.
 */
public final class Rewind extends RuntimeException {
  private final Map<TopicPartition, Long> offsets;

  public Rewind(Map<TopicPartition, Long> offsets) {
    this.offsets = Map.copyOf(offsets);
  }

  Map<TopicPartition, Long> offsets() {
    return offsets;
  }
}
