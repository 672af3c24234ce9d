package io.millrace.sink.database;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.secret.Redactor;
import io.millrace.common.sql.TableName;
import io.millrace.common.sql.settings.DatabaseLogin;
import io.millrace.common.task.Patience;
import io.millrace.common.task.TaskServices;
import io.millrace.sink.task.ByTopic;
import io.millrace.sink.task.Sink;
import io.millrace.sink.task.Writer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * The checked settings of a database sink.
 *
 * @param offsetTable where offsets are stored; null without {@code exactly.once}
 */
record DatabaseSink(
    DatabaseLogin login,
    Patience patience,
    ByTopic<TableRules> rules,
    Duration parentWait,
    @Nullable TableName offsetTable)
    implements Sink {
  private static final String PARENT_WAIT = "parent.wait.ms";
  private static final String EXACTLY_ONCE = "exactly.once";
  private static final String OFFSETS_TABLE = "offsets.table";

  static ConfigDef definition() {
    return Patience.define(TableRules.define(DatabaseLogin.define(new ConfigDef())))
        .define(
            PARENT_WAIT,
            ConfigDef.Type.LONG,
            60_000,
            Range.between(0, Integer.MAX_VALUE),
            Importance.LOW,
            "How long a record that breaks a foreign key is tried again before it is rejected.")
        .define(
            EXACTLY_ONCE,
            ConfigDef.Type.BOOLEAN,
            false,
            Importance.MEDIUM,
            "Stores offsets in the transaction of their rows, so that no record is applied twice.")
        .define(
            OFFSETS_TABLE,
            ConfigDef.Type.STRING,
            "millrace_offsets",
            Importance.LOW,
            "The table, or schema.table, for the offsets of " + EXACTLY_ONCE + ".");
  }

  static DatabaseSink of(Map<String, String> properties) {
    Settings settings = new Settings(definition(), properties);
    TableName offsets =
        settings
            .parsed(OFFSETS_TABLE, TableName::parse)
            .orElseThrow(() -> new SettingException(OFFSETS_TABLE, "is empty"));
    return new DatabaseSink(
        new DatabaseLogin(settings),
        Patience.of(settings),
        new ByTopic<>(TableRules.define(new ConfigDef()), properties, TableRules::of),
        settings.millis(PARENT_WAIT),
        settings.getBoolean(EXACTLY_ONCE) ? offsets : null);
  }

  @Override
  public Redactor redactor() {
    return login.redactor();
  }

  @Override
  public List<String> probe(TaskServices task, List<String> topics, List<SinkRecord> sample) {
    try (Channel channel = new Channel(this, task.id().connector())) {
      return Probe.problems(this, channel, topics, sample);
    } catch (SQLException e) {
      throw new ConnectException(e);
    }
  }

  @Override
  public Writer open(TaskServices task) {
    return new DatabaseWriter(this, task.id().connector());
  }
}
