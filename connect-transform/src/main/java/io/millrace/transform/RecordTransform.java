package io.millrace.transform;

import static java.util.Objects.requireNonNull;

import io.millrace.common.config.Version;
import io.millrace.common.value.Notices;
import java.util.Map;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.transforms.Transformation;
import org.jspecify.annotations.Nullable;

/** What every transform does alike: notices pass untouched, and a failure is a data error. */
abstract class RecordTransform<R extends ConnectRecord<R>> implements Transformation<R>, Versioned {
  /** Gives the transformed record, or null to drop it. */
  interface Operation<R> {
    @Nullable R apply(R record);
  }

  private final String name;
  private @Nullable Operation<R> operation;

  RecordTransform(String name) {
    this.name = name;
  }

  /** The operation that these settings describe. */
  abstract Operation<R> compile(Settings settings);

  @Override
  public void configure(Map<String, ?> settings) {
    operation = compile(new Settings(config(), settings));
  }

  @Override
  public @Nullable R apply(R record) {
    try {
      return Notices.isNotice(record)
          ? record
          : requireNonNull(operation, "not configured").apply(record);
    } catch (IllegalArgumentException e) {
      throw new DataException(name + ": " + e.getMessage(), e);
    }
  }

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public void close() {}

  /** A copy of the record with another key, another value, or both. */
  static <R extends ConnectRecord<R>> R with(
      R record, @Nullable SchemaAndValue key, @Nullable SchemaAndValue value) {
    return record.newRecord(
        record.topic(),
        record.kafkaPartition(),
        key == null ? record.keySchema() : key.schema(),
        key == null ? record.key() : key.value(),
        value == null ? record.valueSchema() : value.schema(),
        value == null ? record.value() : value.value(),
        record.timestamp());
  }
}
