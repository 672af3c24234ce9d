package io.millrace.bundle.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import io.millrace.common.config.Settings;
import io.millrace.common.storage.FileRoots;
import io.millrace.common.storage.Storage;
import io.millrace.common.storage.StoredFile;
import io.millrace.common.storage.backend.StorageSettings;
import io.millrace.common.value.JsonWriter;
import io.millrace.testing.Database;
import io.millrace.testing.SeaweedFs;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.config.ConfigDef;
import org.bson.Document;

/**
 * Every sink, from topics of three partitions. Among their records are a few that every target
 * refuses; those, and no others, belong in the dead-letter queues.
 */
final class Sinks {
  private static final int BATCH = 50;
  private static final int BAD_EVERY = 500;
  private static final String COLUMNS = "id bigint PRIMARY KEY, n bigint, note text";

  private final World world;
  private final Feed updates;
  private final Feed deletes;

  Sinks(World world) {
    this.world = world;
    updates = topic(History.UPDATES);
    deletes = topic(History.DELETES);
  }

  List<Flow> all() {
    Database sqlite = Database.sqlite(world.quota.folder().resolve("copy.db"));
    Database postgres = world.postgres.newDatabase();
    Database mySql = world.mySql.newDatabase();
    String bucket = SeaweedFs.shared().newFolder();
    return List.of(
        flow(
            "to-api",
            world.settingsOfShop(),
            "{connector.class: ApiSinkConnector, endpoint: orders}",
            deletes,
            Delivery.EVERY,
            world.shop::orders),
        log(),
        copy("to-postgres", postgres, world.settings(postgres)),
        copy("to-mysql", mySql, world.settings(mySql)),
        copy("to-sqlite", sqlite, sqlite.settings()),
        mongo(),
        files("to-folder", Map.of("path", world.quota.folder().resolve("files").toString())),
        files("to-bucket", world.settingsOfS3(bucket)));
  }

  /** How a sink's dead-letter queue differs from the bad records. */
  List<String> breachesOfQueue(Flow sink) {
    Set<String> bad =
        LongStream.range(0, sink.feed().written())
            .filter(change -> change % BAD_EVERY == 0)
            .mapToObj(Sinks::badKey)
            .collect(toSet());
    Set<String> queued = new HashSet<>();
    world.broker.read(sink.name() + "-dead", record -> queued.add(record.key()));
    return Stream.concat(
            queued.stream()
                .filter(key -> !bad.contains(key))
                .map(key -> "the key " + key + " is dead-lettered"),
            bad.stream()
                .filter(key -> !queued.contains(key))
                .map(key -> "the bad key " + key + " is lost"))
        .toList();
  }

  private Feed topic(History history) {
    world.broker.createTopic(history.name(), 3);
    KafkaProducer<String, String> producer = world.own(world.broker.producer());
    Feed.Write write =
        changes -> {
          List<Future<RecordMetadata>> sent = new ArrayList<>();
          for (long change : changes) {
            if (change % BAD_EVERY == 0) {
              String bad = "{\"id\":" + badKey(change) + ",\"n\":\"many\",\"note\":null}";
              sent.add(producer.send(new ProducerRecord<>(history.name(), badKey(change), bad)));
            }
            String value =
                history.isDelete(change) ? null : JsonWriter.text(history.record(change));
            sent.add(
                producer.send(
                    new ProducerRecord<>(
                        history.name(), Long.toString(history.key(change)), value)));
          }
          for (Future<RecordMetadata> confirmation : sent) {
            confirmation.get();
          }
        };
    return world.own(new Feed(history, BATCH, write));
  }

  private static String badKey(long change) {
    return Long.toString(-1 - change);
  }

  private Flow log() {
    Database database = world.postgres.newDatabase();
    database.execute(
        "CREATE TABLE log (seq serial, id bigint, n bigint, note text) TABLESPACE quota");
    return flow(
        "to-postgres-once",
        world.settings(database),
        "{connector.class: DatabaseSinkConnector, table.name.format: log, insert.mode: insert, exactly.once: true}",
        updates,
        Delivery.ONCE,
        () -> changesIn(database, "log ORDER BY seq"));
  }

  private Flow copy(String name, Database database, Map<String, String> login) {
    database.execute("CREATE TABLE people (" + COLUMNS + ")");
    return flow(
        name,
        login,
        "{connector.class: DatabaseSinkConnector, table.name.format: people, delete.enabled: true}",
        deletes,
        Delivery.LATEST,
        () -> changesIn(database, "people"));
  }

  private static List<Long> changesIn(Database database, String from) {
    return database.rows("SELECT id, n, note FROM " + from).stream()
        .map(row -> row.split("\\|"))
        .map(
            cells ->
                History.UPDATES.changeIn(Map.of("id", cells[0], "n", cells[1], "note", cells[2])))
        .toList();
  }

  private Flow mongo() {
    MongoDatabase database = world.mongo.newDatabase();
    database.runCommand(Document.parse("{create: 'people', validator: {n: {$type: 'number'}}}"));
    MongoCollection<Document> people = database.getCollection("people");
    return flow(
        "to-mongodb",
        world.settings(database),
        "{connector.class: MongoCollectionSinkConnector, collection.name.format: people, delete.enabled: true}",
        deletes,
        Delivery.LATEST,
        () -> people.find().map(History.UPDATES::changeIn).into(new ArrayList<>()));
  }

  private Flow files(String name, Map<String, String> place) {
    System.setProperty(FileRoots.PROPERTY, world.quota.folder().toString());
    Map<String, String> direct = new HashMap<>(place);
    direct.replace("s3.endpoint", SeaweedFs.shared().settings().get("s3.endpoint"));
    StorageSettings settings =
        new StorageSettings(
            new Settings(StorageSettings.define(new ConfigDef(), ""), direct), direct);
    Storage storage = world.own(settings.open(Duration.ofMinutes(1)));
    Map<StoredFile, List<Long>> known = new HashMap<>();
    return flow(
        name,
        place,
        """
        connector.class: FileSinkConnector
        file.name: '{{ .note | if . then "people" else null end }}-{{ $partition }}-{{ $offset }}'
        roll.ms: 3000
        """,
        updates,
        Delivery.ONCE,
        () ->
            storage.list(settings.location()).stream()
                .flatMap(
                    file ->
                        known.computeIfAbsent(file, unread -> changesIn(storage, file)).stream())
                .toList());
  }

  private static List<Long> changesIn(Storage storage, StoredFile file) {
    try (InputStream bytes = storage.open(file, 0)) {
      return new String(bytes.readAllBytes(), UTF_8)
          .lines()
          .map(World::parse)
          .map(History.UPDATES::changeIn)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Flow flow(
      String name,
      Map<String, String> place,
      String yaml,
      Feed feed,
      Delivery delivery,
      Supplier<List<Long>> arrivals) {
    world.broker.createTopic(name + "-dead");
    String reading =
        """
        topics: %s
        key.converter: org.apache.kafka.connect.storage.StringConverter
        errors.tolerance: all
        errors.deadletterqueue.topic.name: %s-dead
        """
            .formatted(feed.history(), name);
    return new Flow(
        name,
        Flow.settings(Flow.settings(Flow.usual(place), reading), yaml),
        feed,
        delivery,
        arrivals);
  }
}
