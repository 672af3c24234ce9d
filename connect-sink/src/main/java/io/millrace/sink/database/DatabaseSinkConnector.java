package io.millrace.sink.database;

import static java.util.Objects.requireNonNull;

import io.millrace.common.config.Form;
import io.millrace.common.task.TaskId;
import io.millrace.sink.task.Sink;
import io.millrace.sink.task.WritingConnector;
import java.sql.SQLException;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** Writes records, with or without a schema, to the tables of a relational database. */
public final class DatabaseSinkConnector extends WritingConnector {
  @Override
  public ConfigDef config() {
    return Form.of(DatabaseSink.definition());
  }

  @Override
  public Class<? extends Task> taskClass() {
    return DatabaseSinkTask.class;
  }

  /** Stored offsets would make the tasks skip what the user has asked to be read again. */
  @Override
  public boolean alterOffsets(Map<String, String> config, Map<TopicPartition, Long> offsets) {
    DatabaseSink sink = DatabaseSink.of(config);
    if (sink.offsetTable() != null) {
      try (Channel channel = new Channel(sink, TaskId.of(config).connector())) {
        OffsetTable table = requireNonNull(channel.offsets());
        if (isReset(offsets)) {
          table.forgetAll();
        }
        for (TopicPartition partition : offsets.keySet()) {
          table.forget(partition);
        }
        channel.session().commit();
      } catch (SQLException e) {
        throw sink.redactor().failure(e);
      }
    }
    return true;
  }

  @Override
  protected Sink sink(Map<String, String> properties) {
    return DatabaseSink.of(properties);
  }
}
