package io.millrace.converter.avro;

import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Names the subject of a key's or a value's schema. */
record Subjects(Strategy strategy, String part) {
  /** The subject, where the topic alone decides it. */
  @Nullable String ofTopic(String topic) {
    return strategy == Strategy.TOPIC ? topic + "-" + part : null;
  }

  String of(String topic, Supplier<Schema> schema) {
    String subject = ofTopic(topic);
    if (subject != null) {
      return subject;
    }
    Schema record = Conventions.withoutNull(schema.get());
    if (record.getType() != Schema.Type.RECORD) {
      throw new DataException(
          part
              + ".subject.name.strategy names the subject after a record, but the "
              + part
              + " is of type "
              + record.getType().getName());
    }
    return strategy == Strategy.RECORD ? record.getFullName() : topic + "-" + record.getFullName();
  }

  enum Strategy {
    TOPIC,
    RECORD,
    TOPIC_RECORD
  }
}
