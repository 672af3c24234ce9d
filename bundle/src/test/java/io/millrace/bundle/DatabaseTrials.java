package io.millrace.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.testing.Database;
import io.millrace.testing.Mongo;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Locale;

/** The trials of the connectors to real databases, and of the transform that has a secret. */
final class DatabaseTrials {
  private final Trials trials;
  private final Markers markers;

  DatabaseTrials(Trials trials, Markers markers) {
    this.trials = trials;
    this.markers = markers;
  }

  void postgres(int silentPort) {
    Database database = withTable(Logged.POSTGRES);
    String password = markers.next();
    database.execute("CREATE ROLE marked SUPERUSER LOGIN PASSWORD $$" + password + "$$");
    String url = "connection.url=" + database.url() + "?user=marked&sslpassword=ENCODED&password=";
    String admitted = url + markers.provided(URLEncoder.encode(password, UTF_8)) + "\n";

    sql("postgres", database, admitted, "password authentication failed");
    trials.add(
        "postgres-tls",
        "DatabaseSource",
        "tables=items\n" + url + "ENCODED&sslmode=require\nretry.attempts=1",
        "does not support SSL");
    trials.add(
        "postgres-silent",
        "DatabaseSink",
        url.replace(":" + database.port(), ":" + silentPort) + "ENCODED\ntimeout.ms=300",
        "Gave up");
    trials.add(
        "postgres-login",
        "DatabaseSink",
        "connection.url=" + database.url().replace("//", "//me:ENCODED@"),
        "connection.url");
    trials.add(
        "postgres-mistyped",
        "DatabaseSink",
        url + markers.provided(markers.next().replaceAll("[%=]", "")),
        "connection.url");
    trials.add(
        "hashed",
        "DatabaseSink",
        admitted
            + """
            transforms=map
            transforms.map.type=io.millrace.transform.MapFields$Value
            transforms.map.fields={id: {from: id, steps: hash}}
            transforms.map.hash.secret=SECRET
            table.name.format=items
            """,
        "Rejected");
  }

  void mySql(Logged server, Path trustStore, String storePassword) {
    Database database = withTable(server);
    // This driver takes a URL's values as they stand.
    String password = URLEncoder.encode(markers.next(), UTF_8);
    database.execute(
        "CREATE USER marked IDENTIFIED BY '" + password + "'", "GRANT ALL ON *.* TO marked");
    // MySQL makes up a certificate of its own, which this store would not trust.
    String trust =
        server == Logged.MYSQL
            ? ""
            : "&trustStore="
                + trustStore
                + "&trustStorePassword="
                + markers.provided(storePassword);
    String admitted =
        "connection.url=%s?user=marked&keyPassword=ENCODED&password=%s%s\n"
            .formatted(database.url(), markers.provided(password), trust);
    sql(server.name().toLowerCase(Locale.ROOT), database, admitted, "Access denied");
  }

  void mongo(int silentPort) {
    Mongo server = Mongo.shared();
    String url = "connection.url=" + server.url(server.newDatabase());
    String login = url + "\nconnection.user=me\nconnection.password=SECRET\n";
    String inUrl = url.replace("//", "//me:ENCODED@");

    trials.add(
        "mongo-source", "MongoCollectionSource", "collections=items\n" + login, "authenticat");
    trials.add("mongo-sink", "MongoCollectionSink", inUrl, "authenticat");
    trials.add(
        "mongo-silent",
        "MongoCollectionSink",
        "timeout.ms=300\n" + inUrl.replaceFirst(":\\d+/", ":" + silentPort + "/"),
        "Gave up");
    trials.add(
        "mongo-tls",
        "MongoCollectionSource",
        "collections=items\ntimeout.ms=300\n" + inUrl + "?tls=true",
        "Gave up");
    trials.add(
        "mongo-mistyped",
        "MongoCollectionSink",
        inUrl + "?proxyPassword=ENCODED&ENCODED",
        "connection.url");
  }

  private void sql(String name, Database database, String admitted, String refusal) {
    String refused =
        "connection.url="
            + database.url()
            + "\nconnection.user=marked\nconnection.password=SECRET\n";
    // Debezium is handed the Kafka settings, whether the broker wants a login or not.
    String source =
        "tables=items\n"
            + Trials.stateTopic()
            + """
 kafka.ssl.key.password=SECRET
 kafka.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required password="ENCODED";
 """;
    String capture =
        source
            + "heartbeat.interval.ms=500\nretry.attempts=0\n"
            + (name.equals("postgres")
                ? "debezium.slot.name=marked\n"
                : "debezium.schema.history.internal.kafka.topic=" + Trials.TOPICS + "NAME\n");
    trials.add(name + "-source", "DatabaseSource", "tables=items\n" + refused, refusal);
    trials.add(
        name + "-sink",
        "DatabaseSink",
        admitted + "table.name.format=items\n" + Trials.deadLetters(),
        "Rejected");
    trials.add(name + "-cdc-refused", "CdcSource", source + refused, refusal);
    trials.add(name + "-cdc", "CdcSource", capture + admitted + "run.id=caught-up", "caught-up");
  }

  private static Database withTable(Logged server) {
    Database database = server.newDatabase();
    database.execute(
        "CREATE TABLE items (id int PRIMARY KEY CHECK (id > 100))",
        "INSERT INTO items VALUES (101)");
    return database;
  }
}
