package io.millrace.sink.database;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.secret.Redactor;
import io.millrace.common.sql.DatabaseLogin;
import io.millrace.common.sql.TableName;
import io.millrace.common.task.Patience;
import io.millrace.common.task.TaskServices;
import io.millrace.sink.task.Sink;
import io.millrace.sink.task.Writer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.CaseInsensitiveValidString;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** The checked settings of a database sink. */
record DatabaseSink(
    DatabaseLogin login,
    Patience patience,
    TableName nameFormat,
    Mode mode,
    List<String> keyFields,
    boolean autoCreate,
    boolean autoEvolve)
    implements Sink {
  static final String PK_FIELDS = "pk.fields";
  static final String INSERT_MODE = "insert.mode";
  static final String AUTO_CREATE = "auto.create";
  static final String AUTO_EVOLVE = "auto.evolve";

  private static final String TABLE_NAME_FORMAT = "table.name.format";
  private static final String TOPIC = "${topic}";

  enum Mode {
    /** An upsert where the table or the record has a key, and otherwise an insert. */
    AUTO,
    UPSERT,
    INSERT
  }

  static ConfigDef definition() {
    return Patience.define(DatabaseLogin.define(new ConfigDef()))
        .define(
            TABLE_NAME_FORMAT,
            ConfigDef.Type.STRING,
            TOPIC,
            Importance.HIGH,
            "The table, or schema.table; " + TOPIC + " stands for the record's topic.")
        .define(
            INSERT_MODE,
            ConfigDef.Type.STRING,
            "auto",
            CaseInsensitiveValidString.in("auto", "upsert", "insert"),
            Importance.MEDIUM,
            "upsert or insert; auto is an upsert where the table or the record has a key.")
        .define(
            PK_FIELDS,
            ConfigDef.Type.LIST,
            "",
            Importance.MEDIUM,
            "The key's columns; by default the table's primary key, else the record key's fields.")
        .define(
            AUTO_CREATE,
            ConfigDef.Type.BOOLEAN,
            false,
            Importance.MEDIUM,
            "Creates a missing table from the first records.")
        .define(
            AUTO_EVOLVE,
            ConfigDef.Type.BOOLEAN,
            false,
            Importance.MEDIUM,
            "Adds a column for a field that has none.");
  }

  static DatabaseSink of(Map<String, String> properties) {
    Settings settings = new Settings(definition(), properties);
    return new DatabaseSink(
        new DatabaseLogin(settings),
        Patience.of(settings),
        nameFormat(settings.text(TABLE_NAME_FORMAT).orElse(TOPIC)),
        Mode.valueOf(settings.getString(INSERT_MODE).toUpperCase(Locale.ROOT)),
        settings.getList(PK_FIELDS),
        settings.getBoolean(AUTO_CREATE),
        settings.getBoolean(AUTO_EVOLVE));
  }

  @Override
  public Redactor redactor() {
    return login.redactor();
  }

  @Override
  public Writer open(TaskServices task) {
    return new DatabaseWriter(this);
  }

  /** Only a dot in the format names a schema; those of a topic stay in the table's name. */
  TableName tableFor(String topic) {
    String schema = nameFormat.schema();
    return new TableName(
        schema == null ? null : schema.replace(TOPIC, topic),
        nameFormat.name().replace(TOPIC, topic));
  }

  private static TableName nameFormat(String format) {
    if (!format.matches("[^.]+(\\.[^.]+)?") || format.replace(TOPIC, "").contains("${")) {
      throw new SettingException(
          TABLE_NAME_FORMAT,
          "expected table or schema.table, in which " + TOPIC + " is the only placeholder");
    }
    int dot = format.indexOf('.');
    return new TableName(dot < 0 ? null : format.substring(0, dot), format.substring(dot + 1));
  }
}
