package io.millrace.sink.file;

import io.millrace.common.config.Form;
import io.millrace.common.task.TaskId;
import io.millrace.sink.task.EndsAtOffsets;
import io.millrace.sink.task.Sink;
import io.millrace.sink.task.WritingConnector;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** Writes records to CSV, fixed-width, JSON, JSON Lines or xlsx files, in a folder or on S3. */
public final class FileSinkConnector extends WritingConnector implements EndsAtOffsets {
  @Override
  public ConfigDef config() {
    return Form.of(FileSink.definition());
  }

  @Override
  public Class<? extends Task> taskClass() {
    return FileSinkTask.class;
  }

  /** Whoever moves the offsets back wants those records written again. */
  @Override
  public boolean alterOffsets(Map<String, String> config, Map<TopicPartition, Long> offsets) {
    FileSink.of(config)
        .dropJournals(
            TaskId.of(config), partition -> isReset(offsets) || offsets.containsKey(partition));
    return true;
  }

  @Override
  public Map<String, String> endingAt(Map<TopicPartition, Long> offsets) {
    return Rolling.endingAt(offsets);
  }

  @Override
  protected List<String> prefixes() {
    return List.of();
  }

  @Override
  protected Sink sink(Map<String, String> properties) {
    return FileSink.of(properties);
  }
}
