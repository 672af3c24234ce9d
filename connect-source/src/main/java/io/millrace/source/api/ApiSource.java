package io.millrace.source.api;

import io.millrace.common.adapter.Adapter;
import io.millrace.common.adapter.Api;
import io.millrace.common.adapter.Cursor;
import io.millrace.common.adapter.JavaAdapters;
import io.millrace.common.adapter.Manifest;
import io.millrace.common.adapter.Manifests;
import io.millrace.common.adapter.Read;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.secret.Redactor;
import io.millrace.common.task.TaskId;
import io.millrace.common.task.TaskServices;
import io.millrace.common.value.JsonReader;
import io.millrace.source.api.sweep.Ahead;
import io.millrace.source.task.ChangeDetection;
import io.millrace.source.task.Polling;
import io.millrace.source.task.Position;
import io.millrace.source.task.Reader;
import io.millrace.source.task.Room;
import io.millrace.source.task.Source;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The checked settings of an API source. */
final class ApiSource implements Source {
  private final Polling polling;
  private final Optional<ChangeDetection> changes;
  private final List<Feed> feeds;
  private final List<Map<String, String>> partitions;
  private final Optional<Adapter> adapter;
  private final int concurrency;
  private final JsonReader json;

  ApiSource(Map<String, String> given) {
    Manifest manifest = Manifests.of(given);
    Map<String, String> properties = ApiSettings.withDefaults(manifest, given);
    Settings settings = new Settings(ApiSettings.definition(), properties);
    polling = Polling.of(settings);
    feeds = ApiSettings.feeds(manifest, settings, properties);
    changes = ChangeDetection.of(settings, properties);
    changes.ifPresent(wanted -> feeds.forEach(feed -> checkReadsAll(feed, wanted.setting())));
    partitions = feeds.stream().map(Feed::partition).toList();
    adapter = JavaAdapters.of(given);
    concurrency = settings.getInt(Api.CONCURRENCY);
    json = polling.format().reader(given);
    if (adapter.isEmpty()
        && manifest.reads().values().stream().anyMatch(read -> read.inJava().isPresent())) {
      throw new SettingException(Manifests.MANIFEST, "fetch needs a Java adapter");
    }
  }

  @Override
  public Polling polling() {
    return polling;
  }

  @Override
  public Redactor redactor() {
    return Redactor.all(feeds.stream().map(feed -> feed.api().redactor()).toList());
  }

  @Override
  public List<Map<String, String>> partitions() {
    return partitions;
  }

  @Override
  public Optional<ChangeDetection> changeDetection(Map<String, String> partition) {
    return changes;
  }

  boolean maySpendToken() {
    return feeds.stream().anyMatch(feed -> feed.api().maySpendToken());
  }

  @Override
  public boolean isolatesFailures() {
    return !feeds.get(0).account().isEmpty();
  }

  @Override
  public Optional<String> whyNotExactlyOnce() {
    return feeds.stream()
        .filter(
            feed ->
                feed.read().cursor().filter(Cursor::unique).isEmpty()
                    || feed.read().changes().isPresent()
                    || feed.read().deletions().isPresent()
                    || feed.read().parent().isPresent())
        .findFirst()
        .map(
            feed ->
                feed.endpoint()
                    + " cannot be read exactly once: that takes a cursor with unique: true, and no parent, changes or deletions, so that each record is its own position");
  }

  @Override
  public void checkPosition(Map<String, String> partition, Position position) {
    Feed feed = feeds.get(partitions.indexOf(partition));
    Sender none =
        (exchange, layout, request) -> {
          throw new IllegalStateException("checking a position sends no request");
        };
    new ApiReader(
            feed,
            new Plan(feed, none, adapter, Ahead.NEVER, Clock.systemUTC(), Redactor.NONE),
            false,
            () -> {})
        .check(position);
  }

  @Override
  public List<Reader> open(TaskServices task, Room room) {
    List<Feed> own = task.id().share(feeds);
    SpareThreads threads = new SpareThreads(task.id(), concurrency - own.size());
    Map<String, AccountClients> accounts = new HashMap<>();
    List<Reader> readers = new ArrayList<>();
    for (Feed feed : own) {
      AccountClients account =
          accounts.computeIfAbsent(
              feed.account(),
              id ->
                  new AccountClients(
                      feed, polling.patience().timeout(), json, task, tasksOf(id, task.id())));
      Room.Share share = room.shareOf(feed.partition());
      Plan plan =
          new Plan(
              feed,
              account.sender(feed.api(), share),
              adapter,
              new Ahead(threads, concurrency, share),
              Clock.systemUTC(),
              task.redactor());
      readers.add(
          new ApiReader(
              feed,
              plan,
              changes.isPresent(),
              () -> {
                threads.close();
                account.close();
              }));
    }
    return readers;
  }

  private static void checkReadsAll(Feed feed, String setting) {
    Feed.lineage(feed.manifest(), feed.endpoint())
        .forEach(
            (name, read) -> {
              if (read.cursor().isPresent()
                  || read.opaque().isPresent()
                  || read.changes().isPresent()
                  || read.parent().filter(Read.Parent::changedOnly).isPresent()) {
                throw new SettingException(
                    setting,
                    "is for endpoints that are read whole, and "
                        + name
                        + " is read by a cursor or by its changes, so a record that a run leaves out is not gone");
              }
            });
    if (feed.read().shaping().id().isEmpty()) {
      throw new SettingException(
          setting, "follows records by their key, and " + feed.endpoint() + " has no id");
    }
  }

  private int tasksOf(String account, TaskId task) {
    return (int)
        IntStream.range(0, feeds.size())
            .filter(i -> feeds.get(i).account().equals(account))
            .map(i -> task.owner(i, feeds.size()))
            .distinct()
            .count();
  }
}
