package io.millrace.cdc;

import io.millrace.common.config.Choices;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.config.TopicNames;
import io.millrace.common.config.Validation;
import io.millrace.common.secret.Redactor;
import io.millrace.common.sql.settings.DatabaseLogin;
import io.millrace.common.sql.settings.TablePatterns;
import io.millrace.common.sql.settings.TableTopics;
import io.millrace.common.state.StateSettings;
import io.millrace.common.task.Patience;
import io.millrace.common.task.RunEnd;
import io.millrace.common.task.TaskId;
import io.millrace.common.value.Notices;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;

/**
 * A connector's checked settings.
 *
 * @param passed the {@code debezium.*} settings, without that prefix
 */
record CdcSettings(
    String name,
    DatabaseLogin login,
    Server server,
    TablePatterns tables,
    TableTopics topics,
    boolean sendsEnvelopes,
    boolean reportsTruncation,
    boolean ignoresUnlogged,
    String heartbeatTopic,
    Duration heartbeatInterval,
    String runId,
    boolean isPreview,
    Patience patience,
    StateSettings state,
    Map<String, String> passed) {
  static final String ON_TRUNCATE = "on.truncate";
  static final String ON_UNLOGGED = "on.unlogged";

  private static final String FORMAT = "record.format";

  private static final String HEARTBEAT_INTERVAL = "heartbeat.interval.ms";

  static ConfigDef definition() {
    return StateSettings.define(Patience.define(DatabaseLogin.define(new ConfigDef())))
        .define(
            TablePatterns.SETTING,
            ConfigDef.Type.STRING,
            ConfigDef.NO_DEFAULT_VALUE,
            Importance.HIGH,
            "The tables, as table or schema.table. * stands for any text, and ! leaves tables out.")
        .define(
            TableTopics.SETTING,
            ConfigDef.Type.STRING,
            TableTopics.DEFAULT,
            Importance.HIGH,
            "The topic: a template with $table, $schema and $name.")
        .define(
            FORMAT,
            ConfigDef.Type.STRING,
            "row",
            Choices.of("row", "envelope"),
            Importance.MEDIUM,
            "row (as the database source sends it) or envelope (Debezium's change event).")
        .define(
            ON_TRUNCATE,
            ConfigDef.Type.STRING,
            "fail",
            Choices.of("fail", "report"),
            Importance.MEDIUM,
            "What happens when a table loses its rows without deletes: fail, or report it and go on.")
        .define(
            ON_UNLOGGED,
            ConfigDef.Type.STRING,
            "fail",
            Choices.of("fail", "ignore"),
            Importance.MEDIUM,
            "Whether a table whose rows can change without a trace in the log is refused: fail or ignore.")
        .define(
            Notices.TOPIC,
            ConfigDef.Type.STRING,
            Notices.DEFAULT_TOPIC,
            Importance.LOW,
            "The topic for the records that carry the position while the tables are idle.")
        .define(
            HEARTBEAT_INTERVAL,
            ConfigDef.Type.LONG,
            10_000,
            Range.between(1, 60_000),
            Importance.LOW,
            "How often an idle position is moved on, and new tables are looked for.")
        .define(
            RunEnd.ID,
            ConfigDef.Type.STRING,
            "",
            Importance.LOW,
            "Any text. The offset holds it once the task has read all that was logged before it started.");
  }

  static CdcSettings of(Map<String, String> properties) {
    Settings settings = new Settings(definition(), properties);
    Server.checkKind(settings);
    DatabaseLogin login = new DatabaseLogin(settings);
    Server server = Server.of(settings);
    StateSettings state = new StateSettings(settings, properties);
    boolean isPreview = Validation.PREVIEW.equals(properties.get(Validation.ACTION));
    if (!server.isPostgres() && !isPreview && !state.hasTopic()) {
      throw new SettingException(
          StateSettings.BROKERS, "is required for the history of the tables' definitions");
    }
    boolean sendsEnvelopes = "envelope".equalsIgnoreCase(settings.getString(FORMAT));
    return new CdcSettings(
        TaskId.of(properties).connector(),
        login,
        server,
        required(settings, TablePatterns.SETTING, TablePatterns::new),
        required(settings, TableTopics.SETTING, TableTopics::new),
        sendsEnvelopes,
        "report".equalsIgnoreCase(settings.getString(ON_TRUNCATE)),
        "ignore".equalsIgnoreCase(settings.getString(ON_UNLOGGED)),
        required(settings, Notices.TOPIC, TopicNames::checked),
        settings.millis(HEARTBEAT_INTERVAL),
        settings.text(RunEnd.ID).orElse(""),
        isPreview,
        Patience.of(settings),
        state,
        PassedSettings.of(properties, server.isPostgres(), sendsEnvelopes));
  }

  /** Names the connector in topics and in Debezium's metrics, beside those of the user's own. */
  String id() {
    String legal = TopicNames.legal(name);
    return "millrace.cdc." + (legal.equals(name) ? name : legal + "_" + name.hashCode());
  }

  Map<String, String> partition() {
    return Map.of("database", server.database());
  }

  boolean loadsTables() {
    return !"no_data".equals(passed.get("snapshot.mode"));
  }

  Redactor redactor() {
    return Redactor.all(List.of(login.redactor(), Redactor.of(state.secrets())));
  }

  private static <T> T required(Settings settings, String name, Function<String, T> parser) {
    return settings.parsed(name, parser).orElseThrow(() -> new SettingException(name, "is blank"));
  }

  @Override
  public String toString() {
    return name;
  }
}
