package io.millrace.sink.database;

import io.millrace.sink.task.Sink;
import io.millrace.sink.task.WritingConnector;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** Writes records, with or without a schema, to the tables of a relational database. */
public final class DatabaseSinkConnector extends WritingConnector {
  @Override
  public ConfigDef config() {
    return DatabaseSink.definition();
  }

  @Override
  public Class<? extends Task> taskClass() {
    return DatabaseSinkTask.class;
  }

  @Override
  protected Sink sink(Map<String, String> properties) {
    return DatabaseSink.of(properties);
  }
}
