package io.millrace.source.mongo;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.config.TopicNames;
import io.millrace.common.expression.Template;
import io.millrace.common.expression.Variables;
import io.millrace.common.mongo.MongoLogin;
import io.millrace.common.secret.Redactor;
import io.millrace.common.task.TaskServices;
import io.millrace.common.value.JsonReader;
import io.millrace.source.task.ChangeDetection;
import io.millrace.source.task.Polling;
import io.millrace.source.task.Position;
import io.millrace.source.task.Reader;
import io.millrace.source.task.Room;
import io.millrace.source.task.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The checked settings of a MongoDB source. */
final class MongoSource implements Source {
  private static final String STREAM_INTERVAL_MS = "1000";

  private final MongoLogin login;
  private final Polling polling;
  private final Optional<ChangeDetection> changes;
  private final Supplier<Traversal> traversals;
  private final boolean decimalsAsText;
  private final List<Feed> feeds;

  /** One collection, and where its documents go. */
  record Feed(String collection, Map<String, String> partition, String topic) {}

  MongoSource(Map<String, String> given) {
    Map<String, String> properties = new HashMap<>(given);
    boolean streams =
        new Settings(MongoSettings.definition(), given).getBoolean(MongoSettings.CHANGE_STREAM);
    if (streams) {
      properties.putIfAbsent(Polling.INTERVAL, STREAM_INTERVAL_MS);
    }
    Settings settings = new Settings(MongoSettings.definition(), properties);
    Optional<String> cursor = settings.parsed(MongoSettings.CURSOR_FIELD, Queries::path);
    login = new MongoLogin(settings);
    polling = Polling.of(settings);
    changes = ChangeDetection.of(settings, properties);
    decimalsAsText = polling.format().reader(properties) == JsonReader.DECIMALS_AS_TEXT;
    refuseMisfits(settings, streams, cursor.isPresent());
    Selection selection = Selection.of(settings, cursor);
    if (cursor.isPresent()) {
      CursorField field = CursorField.of(cursor.get(), settings);
      traversals = () -> new FieldPoll(field, selection);
    } else {
      traversals = () -> streams ? new ChangeFeed(selection) : new Scan(selection);
    }
    // A position means nothing to another way of reading.
    feeds =
        feeds(settings, cursor.map(field -> "by " + field).orElse(streams ? "stream" : "whole"));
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
    return feeds.stream().map(Feed::partition).toList();
  }

  @Override
  public Optional<ChangeDetection> changeDetection(Map<String, String> partition) {
    return changes;
  }

  @Override
  public List<Reader> open(TaskServices task, Room room) {
    SharedClient client = new SharedClient(login, polling.patience().timeout(), task.id());
    return task.id().share(feeds).stream()
        .<Reader>map(
            feed ->
                new CollectionReader(
                    feed,
                    client,
                    traversals,
                    decimalsAsText,
                    task.retries(),
                    room.shareOf(feed.partition()),
                    polling.limit()))
        .toList();
  }

  @Override
  public void checkPosition(Map<String, String> partition, Position position) {
    traversals.get().check(position.with(Documents.ID_TYPE, (String) null));
  }

  @Override
  public Optional<String> whyNotExactlyOnce() {
    return Optional.of(
        "MongoDB is read at least once: a document has no position of its own to resume behind");
  }

  private void refuseMisfits(Settings settings, boolean streams, boolean hasCursor) {
    if (streams && hasCursor) {
      throw new SettingException(
          MongoSettings.CURSOR_FIELD, "does not go with " + MongoSettings.CHANGE_STREAM);
    }
    for (String setting : List.of(MongoSettings.START, MongoSettings.LOOKBACK)) {
      if (!hasCursor && settings.text(setting).isPresent()) {
        throw new SettingException(setting, "needs " + MongoSettings.CURSOR_FIELD);
      }
    }
    if ((streams || hasCursor)
        && (changes.isPresent() || !settings.getList(MongoSettings.SORT).isEmpty())) {
      throw new SettingException(
          changes.map(ChangeDetection::setting).orElse(MongoSettings.SORT),
          "is for full reads, and does not go with "
              + (streams
                  ? MongoSettings.CHANGE_STREAM + ", which sends changes and deletes as they happen"
                  : MongoSettings.CURSOR_FIELD));
    }
  }

  private List<Feed> feeds(Settings settings, String way) {
    List<String> names = settings.getList(MongoSettings.COLLECTIONS).stream().distinct().toList();
    if (names.isEmpty() || names.stream().anyMatch(name -> !name.matches("[^$\\x00]+"))) {
      throw new SettingException(
          MongoSettings.COLLECTIONS, "expected the names of one or more collections");
    }
    Template topic =
        SettingException.blame(
            MongoSettings.TOPIC,
            () ->
                Template.compile(
                    settings.text(MongoSettings.TOPIC).orElse(""),
                    Set.of("collection", "database")));
    List<Feed> all = new ArrayList<>();
    for (String name : names) {
      Variables variables =
          Variables.NONE.with("collection", name).with("database", login.databaseName());
      all.add(
          new Feed(
              name,
              Map.of("database", login.databaseName(), "collection", name, "read", way),
              SettingException.blame(
                  MongoSettings.TOPIC,
                  () -> TopicNames.checked(topic.text(null, variables, TopicNames::legal)))));
    }
    return all;
  }
}
