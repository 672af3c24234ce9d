package io.millrace.source.mongo;

import io.millrace.common.config.ConnectSettings;
import io.millrace.common.config.Form;
import io.millrace.common.mongo.DocumentKeys;
import io.millrace.common.task.SourceKey;
import io.millrace.source.task.ChangeDetection;
import io.millrace.source.task.ReadingConnector;
import io.millrace.source.task.Source;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** Reads the collections of a MongoDB database: whole, by a field, or by their change streams. */
public final class MongoCollectionSourceConnector extends ReadingConnector {
  @Override
  public ConfigDef config() {
    return Form.of(MongoSettings.definition());
  }

  @Override
  public Class<? extends Task> taskClass() {
    return MongoCollectionSourceTask.class;
  }

  @Override
  protected Source source(Map<String, String> properties) {
    return new MongoSource(properties);
  }

  @Override
  public SourceKey key(Map<String, String> config) {
    return SourceKey.ofField(
        ChangeDetection.emitsDeletes(config)
            || ConnectSettings.has(config, MongoSettings.CHANGE_STREAM, "true"),
        DocumentKeys.ID);
  }
}
