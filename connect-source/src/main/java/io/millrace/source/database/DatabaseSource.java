package io.millrace.source.database;

import io.millrace.common.config.ConnectSettings;
import io.millrace.common.config.Overrides;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.config.Suggestions;
import io.millrace.common.config.TopicNames;
import io.millrace.common.secret.Redactor;
import io.millrace.common.sql.Browser;
import io.millrace.common.sql.Relation;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.TableName;
import io.millrace.common.sql.settings.DatabaseLogin;
import io.millrace.common.sql.settings.TablePatterns;
import io.millrace.common.sql.settings.TableTopics;
import io.millrace.common.task.TaskServices;
import io.millrace.source.task.ChangeDetection;
import io.millrace.source.task.Polling;
import io.millrace.source.task.Position;
import io.millrace.source.task.Reader;
import io.millrace.source.task.RecordFormat;
import io.millrace.source.task.Room;
import io.millrace.source.task.Source;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/**
 * The checked settings of a database source. Its tables are known once they have been discovered.
 */
final class DatabaseSource implements Source {
  static final String QUERY = "query";
  private static final Duration LOOK_EVERY = Duration.ofSeconds(2);
  private static final Origin ANY_TABLE =
      new Origin.Table(new Relation(new TableName("schema", "table"), true, Relation.Kind.TABLE));
  private static final String FOUND = "millrace.tables";

  private final DatabaseLogin login;
  private final Polling polling;
  private final Overrides<TableRules> rules;
  private final Optional<TablePatterns> patterns;
  private final List<Origin> origins;
  private final boolean isExact;
  private final boolean awaitsTables;

  DatabaseSource(Map<String, String> properties) {
    Settings settings = new Settings(definition(), properties);
    login = new DatabaseLogin(settings);
    polling = Polling.of(settings);
    patterns = settings.parsed(TablePatterns.SETTING, TablePatterns::new);
    isExact = ConnectSettings.requiresExactlyOnce(properties);
    rules =
        new Overrides<>(
            TableRules.KIND,
            ChangeDetection.define(TableRules.define(new ConfigDef())),
            properties,
            own -> TableRules.of(own, properties));
    Optional<Origin> query = settings.text(QUERY).map(Origin.Query::of);
    if (query.isPresent() == patterns.isPresent()) {
      throw new SettingException(TablePatterns.SETTING, "set either this or " + QUERY);
    }
    if (query.isPresent() && !rules.names().isEmpty()) {
      throw new SettingException(QUERY, "does not go with the settings of single tables");
    }
    for (String name : properties.keySet()) {
      if (name.matches("table\\..+\\.(state\\.\\w+|kafka\\.bootstrap\\.servers)")) {
        throw new SettingException(name, "is the same for all tables");
      }
    }
    if (properties.containsKey(Polling.FORMAT) && polling.format() != RecordFormat.STRUCT) {
      throw new SettingException(
          Polling.FORMAT,
          "rows are always structs; for plain JSON, set value.converter.schemas.enable=false");
    }
    origins = query.map(List::of).orElseGet(() -> Origin.Table.decode(properties.get(FOUND)));
    awaitsTables = origins.isEmpty() && properties.containsKey(UNDISCOVERED);
    topic(query.orElse(ANY_TABLE));
  }

  static ConfigDef definition() {
    return ChangeDetection.define(
        Polling.define(
            TableRules.define(
                DatabaseLogin.define(new ConfigDef())
                    .define(
                        TablePatterns.SETTING,
                        ConfigDef.Type.STRING,
                        null,
                        Importance.HIGH,
                        "The tables and views to read: orders, sales.*, !sales.tmp_*")
                    .define(
                        QUERY,
                        ConfigDef.Type.STRING,
                        null,
                        Importance.MEDIUM,
                        "A SELECT to read instead of tables."))));
  }

  @Override
  public Polling polling() {
    return polling;
  }

  @Override
  public Redactor redactor() {
    return login.redactor();
  }

  @Override
  public List<Map<String, String>> partitions() {
    return awaitsTables
        ? List.of(StandIn.PARTITION)
        : origins.stream().map(Origin::partition).toList();
  }

  /** Finds the tables, and tries the settings on those that are new. */
  @Override
  public Map<String, String> discover() {
    try (Session session = login.connectToRead(polling.patience().timeout())) {
      Browser browser = session.dialect().browser(session);
      browser.begin();
      List<Origin> found = patterns.isEmpty() ? origins : choose(browser.relations());
      for (Origin origin : patterns.isEmpty() ? origins : newIn(found)) {
        Layout.of(browser, origin, rules.of(origin.label()), isExact).tryOut(browser);
        session.commit();
        browser.begin();
      }
      return patterns.isEmpty() ? Map.of() : Map.of(FOUND, Origin.Table.encode(found));
    } catch (SQLException e) {
      throw Sessions.failure(login.dialect(), e);
    }
  }

  @Override
  public Optional<Duration> rediscoverEvery() {
    Duration interval =
        polling.interval().compareTo(LOOK_EVERY) < 0 ? LOOK_EVERY : polling.interval();
    return patterns.filter(TablePatterns::hasPatterns).map(any -> interval);
  }

  @Override
  public List<Reader> open(TaskServices task, Room room) {
    if (awaitsTables) {
      return List.of(new StandIn(this, task.retries()));
    }
    Sessions sessions = new Sessions(login, polling, task.retries());
    return task.id().share(origins).stream()
        .<Reader>map(
            origin ->
                new TableReader(
                    new Rows(
                        sessions,
                        room.shareOf(origin.partition()),
                        origin,
                        rules.of(origin.label()),
                        isExact),
                    topic(origin),
                    task.id()))
        .toList();
  }

  @Override
  public Optional<ChangeDetection> changeDetection(Map<String, String> partition) {
    return awaitsTables ? Optional.empty() : rules.of(Origin.label(partition)).changes();
  }

  @Override
  public void checkPosition(Map<String, String> partition, Position position) {
    if (rules.of(Origin.label(partition)).cursor().isPresent()) {
      CursorRead.check(position);
    } else {
      FullRead.check(position);
    }
  }

  @Override
  public Optional<String> whyNotExactlyOnce() {
    boolean hasFence = login.dialect().listsTransactions();
    // The general settings count unless each table has its own.
    Stream<String> labels =
        patterns.flatMap(TablePatterns::names).filter(rules.names()::containsAll).isPresent()
            ? rules.names().stream()
            : Stream.concat(rules.names().stream(), Stream.of(""));
    return labels
        .flatMap(label -> rules.of(label).whyNotExactlyOnce(hasFence).stream())
        .findFirst();
  }

  private List<Origin> choose(List<Relation> all) {
    List<Relation> chosen =
        SettingException.blame(TablePatterns.SETTING, () -> patterns.orElseThrow().choose(all));
    if (chosen.isEmpty()) {
      throw new SettingException(TablePatterns.SETTING, "matches no table that this user may read");
    }
    List<String> labels = chosen.stream().map(Relation::label).toList();
    for (String name : rules.names()) {
      if (!labels.contains(name)) {
        throw new SettingException(
            TableRules.KIND + "." + name,
            "no such table is read; " + Suggestions.hint(name, labels));
      }
    }
    Map<String, String> owners = new HashMap<>();
    for (Relation table : chosen) {
      String other = owners.put(topic(new Origin.Table(table)), table.label());
      if (other != null && rules.of(table.label()).topics().namesTheTable()) {
        throw new SettingException(
            TableTopics.SETTING,
            other + " and " + table.label() + " would share a topic; give one its own");
      }
    }
    return chosen.stream().<Origin>map(Origin.Table::new).toList();
  }

  private List<Origin> newIn(List<Origin> found) {
    Set<Origin> known = Set.copyOf(origins);
    return found.stream().filter(origin -> !known.contains(origin)).toList();
  }

  private String topic(Origin origin) {
    return SettingException.blame(
        TableTopics.SETTING,
        () -> TopicNames.checked(origin.topic(rules.of(origin.label()).topics())));
  }
}
