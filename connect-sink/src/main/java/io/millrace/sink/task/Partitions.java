package io.millrace.sink.task;

import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** Where records were read. */
public final class Partitions {
  private Partitions() {}

  /** The one that its offset belongs to, whatever a transform has made of its topic. */
  public static TopicPartition of(SinkRecord record) {
    return new TopicPartition(record.originalTopic(), record.originalKafkaPartition());
  }
}
