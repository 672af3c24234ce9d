package io.millrace.bundle;

import static io.millrace.bundle.Stack.BROKER;
import static io.millrace.bundle.Stack.WORKER;
import static io.millrace.bundle.Stack.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.Bookings;
import io.millrace.testing.Database;
import io.millrace.testing.Engine;
import io.millrace.testing.Postgres;
import io.millrace.testing.Servers;
import io.millrace.testing.Worker;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Change data capture from the release zips. */
class CdcWorkerIT {
  private static final String CONNECTOR = "io.millrace.cdc.CdcSourceConnector";
  private static final Map<String, String> CONVERTERS =
      Map.of(
          "key.converter", "io.millrace.converter.FastJsonConverter",
          "value.converter", "io.millrace.converter.FastJsonConverter");
  private static final Map<String, String> NEW_TOPICS =
      Map.of(
          "topic.creation.default.partitions", "1",
          "topic.creation.default.replication.factor", "1");

  @TempDir private Path folder;

  private record Copy(String name, Database from, Database to) {}

  @Test
  void copiesEqualTheirSourcesAfterOpenTransactionsAndAKillBesideTheUsersOwnDebezium()
      throws IOException {
    Database postgres = bookings(Logged.POSTGRES.newDatabase());
    Database mySql = bookings(Logged.MYSQL.newDatabase());
    Database mariaDb = bookings(Logged.MARIADB.newDatabase());
    List<Copy> copies =
        List.of(
            new Copy("pg-to-pg", postgres, bookings(Logged.POSTGRES.newDatabase())),
            new Copy("pg-to-mariadb", postgres, bookings(Engine.MARIADB.newDatabase(folder))),
            new Copy("mysql-to-pg", mySql, bookings(Logged.POSTGRES.newDatabase())),
            new Copy("mariadb-to-pg", mariaDb, bookings(Logged.POSTGRES.newDatabase())));
    Map<String, String> secrets =
        Map.of(
            "POSTGRES",
            postgres.password(),
            "MYSQL",
            mySql.password(),
            "MARIADB",
            mariaDb.password());
    Duration open = Duration.ofSeconds(1);
    Bookings.Change[] changes = Bookings.Change.values();
    try (Worker worker =
        new Worker(
            BROKER,
            Stack.FOLDER.resolve("capturing"),
            Stack.PLUGINS + "," + ownDebezium(),
            "offset.flush.interval.ms=200",
            Stream.concat(
                    Stack.QUICK_JVM.stream(),
                    Stream.of("-Dorg.slf4j.simpleLogger.log.io.debezium=info"))
                .toList(),
            secrets)) {
      try (Bookings first = new Bookings(postgres, open, changes);
          Bookings second = new Bookings(mySql, open, changes);
          Bookings third = new Bookings(mariaDb, open, changes)) {
        worker.deploy("own", debezium(postgres));
        for (Copy copy : copies) {
          worker.deploy(copy.name(), source(copy));
          worker.deploy(copy.name() + "-sink", sink(copy));
        }
        awaitNewPositions(worker, copies);
        worker.killAndRestart();
        awaitNewPositions(worker, copies);
        assertThat(List.of(first, second, third)).allMatch(writers -> writers.commits() > 100);
      }

      for (Copy copy : copies) {
        List<String> expected = Bookings.rows(copy.from());
        eventually()
            .untilAsserted(
                () -> assertThat(Bookings.rows(copy.to())).as(copy.name()).isEqualTo(expected));
      }
      String last = postgres.rows("SELECT max(id) FROM " + Bookings.TABLE).get(0);
      eventually()
          .until(
              () ->
                  BROKER.records("own.public." + Bookings.TABLE).stream()
                      .anyMatch(record -> record.key().equals("{\"id\":" + last + "}")));
      assertThat(worker.get("/connector-plugins").findValuesAsText("class"))
          .filteredOn(name -> name.startsWith("io.debezium"))
          .containsExactly("io.debezium.connector.postgresql.PostgresConnector");
      assertThat(
              worker.process().output()
                  + worker.get("/connectors?expand=status&expand=info")
                  + worker.stored("configs", "offsets", "status"))
          .contains("Starting MySqlConnectorTask with configuration", "${env:MYSQL}")
          .doesNotContain(postgres.password(), mySql.password());
    }
  }

  @Test
  void theEmbeddedDebeziumIsNoPluginOfTheWorker() {
    assertThat(WORKER.get("/connector-plugins?connectorsOnly=false").findValuesAsText("class"))
        .contains(CONNECTOR)
        .noneMatch(name -> name.startsWith("io.debezium"));
  }

  @Test
  void theExampleKeepsACopyAndRemovingItDropsTheSlot() {
    Database shop = Logged.POSTGRES.newDatabase();
    Database copy = Postgres.shared().newDatabase();
    shop.execute(
        "CREATE TABLE orders (no int PRIMARY KEY, status text, total numeric, body text, doc jsonb, raw bytea)",
        "CREATE VIEW noise AS SELECT string_agg(md5(n::text), '') AS t FROM generate_series(1, 3200) n");
    String insert =
        "INSERT INTO orders SELECT %d, 'new', %s, t, to_jsonb(t), decode(t, 'hex') FROM noise;";
    shop.execute(insert.formatted(1, "0.05"), insert.formatted(2, "7"));
    try (Cli cli = new Cli(folder)) {
      String link =
          cli.example(
              "orders-cdc.yaml",
              "jdbc:postgresql://localhost/shop",
              shop.url(),
              "jdbc:postgresql://localhost/reports",
              copy.url());
      assertThat(cli.finish(0, "run", link, "--once")).contains("2 read, 2 written");
      shop.execute(
          "DELETE FROM orders WHERE no = 2",
          insert.formatted(3, "12345678901234567890.123456789012345678")
              + "UPDATE orders SET status = 'paid'");

      assertThat(cli.finish(0, "run", link, "--once")).contains("3 written", "1 deleted");

      String rows =
          "SELECT no, status, total, md5(body), md5(doc::text), md5(raw) FROM orders ORDER BY no";
      assertThat(copy.rows(rows)).hasSize(2).isEqualTo(shop.rows(rows));
      shop.execute("ALTER TABLE orders DROP CONSTRAINT orders_pkey");
      assertThat(cli.finish(1, "validate", link, "--live")).contains("orders has no primary key");
      cli.finish(0, "remove", link);
    }
    assertThat(shop.count("pg_replication_slots WHERE database = current_database()")).isZero();
  }

  /** A plugin folder as Debezium ships it, with the PostgreSQL connector alone. */
  private Path ownDebezium() throws IOException {
    Path plugin = Files.createDirectories(folder.resolve("plugins/debezium"));
    try (Stream<Path> open = Files.list(Stack.PLUGINS.resolve("millrace-cdc"))) {
      for (Path jar : open.toList()) {
        String name = jar.getFileName().toString();
        if (name.matches("(debezium|postgresql|jackson)-.*")) {
          Files.copy(jar, plugin.resolve(name));
        } else if (name.startsWith("millrace-connect-cdc")) {
          try (FileSystem inside = FileSystems.newFileSystem(jar);
              Stream<Path> nested = Files.list(inside.getPath("io/millrace/cdc/debezium"))) {
            for (Path part :
                nested.filter(one -> !one.toString().matches(".*(mysql|mariadb).*")).toList()) {
              Files.copy(part, plugin.resolve(part.getFileName().toString()));
            }
          }
        }
      }
    }
    return plugin.getParent();
  }

  private static void awaitNewPositions(Worker worker, List<Copy> copies) {
    for (int round = 0; round < 3; round++) {
      for (Copy copy : copies) {
        String before = worker.offset(copy.name()).toString();
        eventually()
            .until(
                () ->
                    !worker.trace(copy.name()).isEmpty()
                        || !worker.offset(copy.name()).toString().equals(before));
        assertThat(worker.trace(copy.name())).isEmpty();
      }
    }
  }

  private static Database bookings(Database database) {
    Bookings.create(database);
    return database;
  }

  private static Map<String, String> source(Copy copy) {
    BROKER.createTopic(copy.name());
    Map<String, String> config = Logged.source(copy.from(), Bookings.TABLE);
    config.putAll(CONVERTERS);
    config.putAll(NEW_TOPICS);
    config.putAll(Map.of("name", copy.name(), "connector.class", CONNECTOR, "topic", copy.name()));
    config.put("connection.password", password(copy.from()));
    return config;
  }

  private static Map<String, String> sink(Copy copy) {
    Map<String, String> config = new HashMap<>(copy.to().settings());
    config.putAll(CONVERTERS);
    config.putAll(
        Map.of(
            "connector.class",
            "DatabaseSinkConnector",
            "connection.password",
            password(copy.to()),
            "topics",
            copy.name(),
            "table.name.format",
            Bookings.TABLE,
            "delete.enabled",
            "true",
            "consumer.override.group.instance.id",
            "only"));
    return config;
  }

  private static Map<String, String> debezium(Database database) {
    Map<String, String> config = new HashMap<>(NEW_TOPICS);
    config.putAll(
        Map.of(
            "connector.class",
            "io.debezium.connector.postgresql.PostgresConnector",
            "database.hostname",
            Servers.LOOPBACK,
            "database.port",
            Integer.toString(database.port()),
            "database.dbname",
            database.url().replaceAll(".*/", ""),
            "database.user",
            database.user(),
            "database.password",
            password(database),
            "plugin.name",
            "pgoutput",
            "topic.prefix",
            "own",
            "key.converter",
            "org.apache.kafka.connect.json.JsonConverter",
            "key.converter.schemas.enable",
            "false"));
    return config;
  }

  private static String password(Database database) {
    return "${env:" + Engine.of(database) + "}";
  }
}
