package io.millrace.source.file;

import io.millrace.common.config.Form;
import io.millrace.common.config.Settings;
import io.millrace.common.task.SourceKey;
import io.millrace.source.task.ChangeDetection;
import io.millrace.source.task.Polling;
import io.millrace.source.task.ReadingConnector;
import io.millrace.source.task.Source;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** Reads CSV, fixed-width, JSON, JSON Lines, XML and xlsx files, from local folders or S3. */
public final class FileSourceConnector extends ReadingConnector {
  @Override
  public ConfigDef config() {
    return Form.of(FileSource.define());
  }

  @Override
  public Class<? extends Task> taskClass() {
    return FileSourceTask.class;
  }

  @Override
  protected Source source(Map<String, String> properties) {
    return new FileSource(properties);
  }

  @Override
  public Plan preview(Map<String, String> config, int records) {
    return Polling.preview(
        config, records, Map.of("after.read", "keep", "move.to", "", "settle.ms", "0"), false);
  }

  @Override
  public SourceKey key(Map<String, String> config) {
    boolean deletes = ChangeDetection.emitsDeletes(config);
    List<String> fields = Settings.items(config.get(Items.KEY_FIELDS));
    return switch (fields.size()) {
      case 0 -> SourceKey.unknown(deletes);
      case 1 -> SourceKey.ofField(deletes, fields.get(0));
      default -> SourceKey.ofObject(deletes, fields);
    };
  }
}
