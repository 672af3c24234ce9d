package io.millrace.cdc;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.TopicNames;
import io.millrace.common.sql.Browser;
import io.millrace.common.sql.Relation;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.TableName;
import io.millrace.common.sql.settings.DatabaseLogin;
import io.millrace.common.sql.settings.TablePatterns;
import io.millrace.common.sql.settings.TableTopics;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tables that a connector follows. */
record Selection(List<Relation> relations) {
  /** Those that {@code tables} means now. A pattern passes over views. */
  static Selection of(CdcSettings settings, Session session) throws SQLException {
    Browser browser = session.dialect().browser(session);
    browser.begin();
    List<Relation> all = browser.relations();
    session.commit();
    List<Relation> tables = all.stream().filter(one -> one.kind() != Relation.Kind.VIEW).toList();
    SettingException.blame(TablePatterns.SETTING, () -> settings.tables().choose(all));
    try {
      return new Selection(settings.tables().choose(tables));
    } catch (IllegalArgumentException e) {
      throw new SettingException(
          TablePatterns.SETTING, "a view has no changes in the log; name its tables, or poll it");
    }
  }

  List<TableName> names() {
    return relations.stream().map(Relation::name).toList();
  }

  /** Throws a {@link SettingException} that names all that stands in the way. */
  void check(CdcSettings settings, Session session, ChangeLog log) throws SQLException {
    refuse(DatabaseLogin.URL, log.obstaclesOfServer());
    List<String> obstacles = new ArrayList<>();
    Browser browser = session.dialect().browser(session);
    browser.begin();
    for (Relation table : relations) {
      if (browser.primaryKey(table.name()).isEmpty()) {
        obstacles.add(
            "%1$s has no primary key by which a change could name its row; add one, or leave the table out with !%1$s"
                .formatted(table.label()));
      }
    }
    session.commit();
    obstacles.addAll(log.obstacles(names()));
    refuse(TablePatterns.SETTING, obstacles);
    Map<String, Relation> owners = new HashMap<>();
    for (Relation table : relations) {
      String topic =
          SettingException.blame(
              TableTopics.SETTING, () -> TopicNames.checked(settings.topics().of(table)));
      Relation other = owners.put(topic, table);
      if (other != null && settings.topics().namesTheTable()) {
        throw new SettingException(
            TableTopics.SETTING,
            "%s and %s would share the topic %s".formatted(other.label(), table.label(), topic));
      }
    }
  }

  private static void refuse(String setting, List<String> obstacles) {
    if (!obstacles.isEmpty()) {
      throw new SettingException(setting, String.join(". Also, ", obstacles));
    }
  }
}
