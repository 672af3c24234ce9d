package io.millrace.source.database;

import io.millrace.common.config.Form;
import io.millrace.common.config.Settings;
import io.millrace.common.task.SourceKey;
import io.millrace.source.task.ChangeDetection;
import io.millrace.source.task.ReadingConnector;
import io.millrace.source.task.Source;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;

/** Polls the tables of a relational database, or a query. */
public final class DatabaseSourceConnector extends ReadingConnector {
  @Override
  public ConfigDef config() {
    return Form.of(DatabaseSource.definition());
  }

  @Override
  public Class<? extends Task> taskClass() {
    return DatabaseSourceTask.class;
  }

  @Override
  protected Source source(Map<String, String> properties) {
    return new DatabaseSource(properties);
  }

  @Override
  protected List<String> prefixes() {
    return List.of(TableRules.KIND + ".");
  }

  @Override
  public SourceKey key(Map<String, String> config) {
    return SourceKey.ofObject(
        ChangeDetection.emitsDeletes(config), Settings.items(config.get(TableRules.KEY)));
  }
}
