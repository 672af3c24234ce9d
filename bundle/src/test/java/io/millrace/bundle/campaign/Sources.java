package io.millrace.bundle.campaign;

import com.mongodb.client.MongoDatabase;
import io.millrace.testing.Database;
import io.millrace.testing.SeaweedFs;
import io.millrace.testing.Servers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Every source, in each of its ways to read, into a topic of its own. */
final class Sources {
  private static final int BATCH = 50;
  private static final int FILE = 100;

  private final World world;
  private final boolean isExactlyOnce;

  Sources(World world, boolean isExactlyOnce) {
    this.world = world;
    this.isExactlyOnce = isExactlyOnce;
  }

  List<Flow> all() {
    world.broker.createTopic("millrace.heartbeats");
    String kafka = "kafka.bootstrap.servers: '" + world.broker.address() + "'";
    return List.of(
        api("people", History.UPDATES, Delivery.LATEST),
        api("events", History.APPENDS, Delivery.ONCE),
        webhook(),
        poll(
            "postgres-by-time",
            world.postgres.newDatabase(),
            History.UPDATES,
            Delivery.LATEST,
            "{cursor.column: updated, cursor.lookback: 2s}"),
        poll(
            "postgres-by-id",
            world.postgres.newDatabase(),
            History.APPENDS,
            Delivery.ONCE,
            "cursor.column: seq"),
        poll(
            "mysql-by-id",
            world.mySql.newDatabase(),
            History.APPENDS,
            Delivery.EVERY,
            "cursor.column: seq"),
        poll(
            "postgres-compared",
            world.postgres.newDatabase(),
            History.DELETES,
            Delivery.LATEST,
            "{changes.only: true, deletes.emit: true,  " + kafka + "}"),
        cdc("postgres-cdc", world.postgres.newDatabase(), "{}"),
        cdc("mysql-cdc", world.mySql.newDatabase(), kafka),
        mongo("mongodb-by-time", History.UPDATES, "{cursor.field: updated, cursor.lookback: 10s}"),
        mongo("mongodb-stream", History.DELETES, "change.stream: true"),
        folder(),
        bucket());
  }

  private Flow api(String list, History history, Delivery delivery) {
    Feed feed = new Feed(history, BATCH, changes -> world.shop.add(list, history, changes));
    return flow(
        "api-" + list,
        polling(
            "ApiSourceConnector", world.settingsOfShop(), "endpoints: %1$s0,%1$s1".formatted(list)),
        feed,
        delivery);
  }

  private Flow webhook() {
    int port = Servers.freePort();
    String yaml =
        "{connector.class: WebhookSourceConnector, host: %s, port: %d, signature.required: false, id: .id}"
            .formatted(Servers.LOOPBACK, port);
    return flow(
        "webhook",
        Flow.settings(Flow.usual(Map.of()), yaml),
        new Feed(History.APPENDS, BATCH, Writes.toWebhook(port)),
        Delivery.EVERY);
  }

  private Flow poll(
      String name, Database database, History history, Delivery delivery, String yaml) {
    Map<String, String> login = Flow.settings(world.settings(database), "tables: part0,part1");
    return flow(
        name,
        polling("DatabaseSourceConnector", login, yaml),
        new Feed(history, BATCH, Writes.toTables(database, history)),
        delivery);
  }

  private Flow cdc(String name, Database database, String yaml) {
    Map<String, String> config =
        Flow.settings(
            Flow.usual(world.settings(database)),
            "{connector.class: CdcSourceConnector, tables: 'part0,part1', heartbeat.interval.ms: 1000}");
    return flow(
        name,
        Flow.settings(config, yaml),
        new Feed(History.DELETES, BATCH, Writes.toTables(database, History.DELETES)),
        Delivery.EVERY);
  }

  private Flow mongo(String name, History history, String yaml) {
    MongoDatabase database = world.mongo.newDatabase();
    Map<String, String> login = Flow.settings(world.settings(database), "collections: part0,part1");
    return flow(
        name,
        polling("MongoCollectionSourceConnector", login, yaml),
        new Feed(history, BATCH, Writes.toCollections(database, history)),
        Delivery.LATEST);
  }

  private Flow folder() {
    Path inbox = world.folder.resolve("inbox");
    return flow(
        "folder",
        polling(
            "FileSourceConnector",
            Map.of("path", inbox + "/*.csv"),
            "{key.fields: id, settle.ms: 200, after.read: move}"),
        new Feed(History.APPENDS, FILE, Writes.toCsvFiles(inbox)),
        Delivery.ONCE);
  }

  private Flow bucket() {
    String path = SeaweedFs.shared().newFolder();
    return flow(
        "bucket",
        polling("FileSourceConnector", world.settingsOfS3(path), "key.fields: id"),
        new Feed(History.APPENDS, FILE, Writes.toS3(path)),
        Delivery.ONCE);
  }

  private static Map<String, String> polling(
      String connector, Map<String, String> place, String yaml) {
    return Flow.settings(
        Flow.settings(
            Flow.usual(place), "{poll.interval.ms: 1500, connector.class: " + connector + "}"),
        yaml);
  }

  /** A source can deliver once only on a worker that has transactions. */
  private Flow flow(String name, Map<String, String> own, Feed feed, Delivery best) {
    world.broker.createTopic(name);
    Map<String, String> config = new HashMap<>(own);
    config.putAll(
        Map.of(
            "topic",
            name,
            "key.converter",
            config.get("value.converter"),
            "key.converter.schemas.enable",
            "false"));
    boolean isOnce = best == Delivery.ONCE;
    if (isOnce && isExactlyOnce) {
      config.put("exactly.once.support", "required");
    }
    return new Flow(
        name,
        config,
        world.own(feed),
        isOnce && !isExactlyOnce ? Delivery.EVERY : best,
        () -> changesIn(name, feed.history()));
  }

  private List<Long> changesIn(String topic, History history) {
    List<Long> changes = new ArrayList<>();
    world.broker.read(
        topic,
        record ->
            changes.add(
                record.value() == null
                    ? History.lastOf(Long.parseLong(record.key().replaceAll("\\D", "")))
                    : history.changeIn(World.parse(record.value()))));
    return changes;
  }
}
