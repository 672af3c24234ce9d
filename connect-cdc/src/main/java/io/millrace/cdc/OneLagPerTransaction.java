package io.millrace.cdc;

import io.debezium.config.CommonConnectorConfig;
import io.debezium.connector.postgresql.PostgresSourceInfoStructMaker;
import io.debezium.connector.postgresql.SourceInfo;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/**
 * Debezium measures its lag by handing each event's time to another thread, and takes that time
 * from {@code ts_usec} where the source block has that field. All events of a transaction have one
 * time, so only the first gets it.
 *
 * <p>{@link DebeziumLoader} defines this class, so it can use no other of this package.
 */
public final class OneLagPerTransaction extends PostgresSourceInfoStructMaker {
  private Schema schema = Schema.OPTIONAL_STRING_SCHEMA;
  private long measured;

  @Override
  public void init(String connector, String version, CommonConnectorConfig config) {
    super.init(connector, version, config);
    SchemaBuilder fields = SchemaBuilder.struct().name(super.schema().name());
    super.schema().fields().forEach(field -> fields.field(field.name(), field.schema()));
    schema = fields.field(SourceInfo.TIMESTAMP_USEC_KEY, Schema.OPTIONAL_INT64_SCHEMA).build();
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public Struct struct(SourceInfo event) {
    Struct source = super.struct(event);
    long committed = source.getInt64(SourceInfo.TIMESTAMP_US_KEY);
    if (committed != measured) {
      measured = committed;
      source.put(SourceInfo.TIMESTAMP_USEC_KEY, committed);
    }
    return source;
  }
}
