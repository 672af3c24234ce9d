package io.millrace.cdc;

import io.millrace.common.config.ConnectSettings;
import io.millrace.common.config.Form;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Validation;
import io.millrace.common.config.Version;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.settings.DatabaseLogin;
import io.millrace.common.state.StateSettings;
import io.millrace.common.task.Keyed;
import io.millrace.common.task.Patience;
import io.millrace.common.task.Previewable;
import io.millrace.common.task.SourceKey;
import io.millrace.common.task.TaskId;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;

/** Loads tables of PostgreSQL, MySQL or MariaDB, and then follows their changes in its log. */
public final class CdcSourceConnector extends SourceConnector implements Previewable, Keyed {
  private static final Duration LONGEST_CHECK = Duration.ofSeconds(20);

  private Map<String, String> properties = Map.of();

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public ConfigDef config() {
    return Form.of(CdcSettings.definition());
  }

  @Override
  public Config validate(Map<String, String> given) {
    return Validation.ofSource(config(), List.of(PassedSettings.PREFIX, StateSettings.KAFKA_PREFIX))
        .check(given, CdcSourceConnector::check);
  }

  @Override
  public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> given) {
    return ExactlyOnceSupport.UNSUPPORTED;
  }

  // A reset must also forget the place in the log, or the new load would be followed from the old.
  @Override
  public boolean alterOffsets(
      Map<String, String> given, Map<Map<String, ?>, Map<String, ?>> offsets) {
    CdcSettings settings = CdcSettings.of(given);
    offsets.forEach(
        (partition, offset) -> {
          if (offset != null) {
            if (!settings.partition().equals(partition)) {
              throw new ConnectException("This connector's partition is " + settings.partition());
            }
            Bookmark.of(offset).check(settings.server().isPostgres());
          }
        });
    if (offsets.values().stream().allMatch(Objects::isNull)) {
      forget(settings);
    }
    return true;
  }

  // A first run begins with a load, which needs neither a slot nor a history.
  @Override
  public Plan preview(Map<String, String> config, int records) {
    Map<String, String> once = new HashMap<>(config);
    once.put(Validation.ACTION, Validation.PREVIEW);
    once.put(Patience.ATTEMPTS, "1");
    String notice =
        CdcSettings.of(once).loadsTables()
            ? ""
            : "The connector will send only changes (snapshot.mode=no_data); the present rows stand in for them.";
    return new Plan(once, true, false, notice);
  }

  @Override
  public SourceKey key(Map<String, String> config) {
    return SourceKey.ofObject(true, List.of());
  }

  private static void forget(CdcSettings settings) {
    try {
      if (settings.server().isPostgres()) {
        try (Session session = settings.login().connect(LONGEST_CHECK)) {
          new PostgresLog(settings, session).drop();
        }
      } else {
        new BinlogMemory(settings).drop();
      }
    } catch (SQLException | RuntimeException e) {
      throw settings.redactor().failure(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ConnectException(e);
    }
  }

  @Override
  public void start(Map<String, String> given) {
    properties = given;
  }

  @Override
  public Class<? extends Task> taskClass() {
    return CdcSourceTask.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return TaskId.configs(properties, 1);
  }

  @Override
  public void stop() {}

  private static void check(Map<String, String> given) {
    CdcSettings settings = CdcSettings.of(given);
    if (ConnectSettings.toleratesErrors(given)) {
      throw new SettingException(
          ConnectSettings.TOLERANCE,
          "would let the log be given up for changes that Kafka never got");
    }
    if (given.containsKey(Validation.ACTION)) {
      return;
    }
    Duration timeout = Collections.min(List.of(settings.patience().timeout(), LONGEST_CHECK));
    try (Session session = settings.login().connect(timeout)) {
      ChangeLog log = ChangeLog.of(settings, session);
      Selection selection = Selection.of(settings, session);
      selection.check(settings, session, log);
      PassedSettings.check(settings.passed(), log.debezium(selection.names()));
    } catch (SQLException e) {
      throw new SettingException(DatabaseLogin.URL, settings.redactor().describe(e));
    }
  }
}
