package io.millrace.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.Broker;
import io.millrace.testing.Database;
import io.millrace.testing.Postgres;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Upserts a topic into a PostgreSQL table with a primary key. */
final class Upsert implements Workload {
  private static final int RECORDS = 600_000;
  private static final int PROBE_EVERY = 2000;
  static final int REVISION = 2;

  private final String name;

  private final boolean existingKeys;
  private final Postgres postgres = new Postgres("-c max_wal_size=8GB");
  private final Database database = postgres.newDatabase();

  Upsert(String name, Broker broker, boolean existingKeys) {
    this.name = name;

    this.existingKeys = existingKeys;
    fill(broker, name, RECORDS);
  }

  static Stream<Contender> millrace(String lines, int records) {
    String consumer =
        """
        consumer.override.max.poll.records=2000
        consumer.override.isolation.level=read_committed
        """;
    return Configs.millrace(lines + consumer, records);
  }

  static void createTable(Database database) {
    String columns =
        Samples.FIELDS.stream()
            .map(field -> field.get(0) + " " + field.get(2))
            .collect(joining(", "));
    database.execute(
        "DROP TABLE IF EXISTS people", "CREATE TABLE people (" + columns + ", PRIMARY KEY (id))");
  }

  static void fill(Broker broker, String name, int records) {
    broker.createTopic(name);
    try (KafkaProducer<String, String> producer = broker.producer()) {
      for (int id = 1; id <= records; id++) {
        Future<?> unused =
            producer.send(
                new ProducerRecord<>(name, Integer.toString(id), Samples.json(id, REVISION)));
      }
    }
  }

  @Override
  public List<Contender> contenders() {
    String schema =
        Samples.FIELDS.stream()
            .map(
                field -> "{\"field\":\"%s\",\"type\":\"%s\"}".formatted(field.get(0), field.get(1)))
            .collect(joining(",", "{\"type\":\"struct\",\"fields\":[", "]}"));
    String peer =
        """
        connection.url=%s?reWriteBatchedInserts=true
        insert.mode=upsert
        batch.size=3000
        consumer.override.max.poll.records=3000
        consumer.override.max.partition.fetch.bytes=8388608
        key.converter=%s
        value.converter=%s
        value.converter.schema.content=%s
        """
            .formatted(database.url(), Configs.STRINGS, Configs.KAFKAS_JSON, schema);
    String user = "connection.user=" + database.user() + "\n";
    String confluent =
        peer
            + user
            + "connector.class=io.confluent.connect.jdbc.JdbcSinkConnector\npk.mode=record_value\npk.fields=id\ntable.name.format=people";
    String debezium =
        peer
            + "connection.username="
            + database.user()
            + "\nconnector.class=io.debezium.connector.jdbc.JdbcSinkConnector\nprimary.key.mode=record_value\nprimary.key.fields=id\ncollection.name.format=people";
    String millrace =
        user
            + """
        connector.class=io.millrace.sink.database.DatabaseSinkConnector
        connection.url=%s
        table.name.format=people
        """
                .formatted(database.url());
    return Stream.concat(
            millrace(millrace, RECORDS),
            Stream.of(
                new Contender(
                    "Confluent JDBC sink", "confluent", Configs.parse(confluent), "", RECORDS),
                new Contender(
                    "Debezium JDBC sink", "debezium", Configs.parse(debezium), "", RECORDS)))
        .toList();
  }

  @Override
  public Run prepare(Contender contender, String runName) {
    createTable(database);
    if (existingKeys) {
      database.execute(
          "INSERT INTO people (id, note, revision) SELECT i, repeat('x', 200), 1 FROM generate_series(1, "
              + RECORDS
              + ") i",
          "VACUUM ANALYZE people");
    }
    database.execute("CHECKPOINT");
    try {
      return new TableRun(database.connect());
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    postgres.close();
  }

  private final class TableRun implements Run {
    private final Connection connection;

    TableRun(Connection connection) {
      this.connection = connection;
    }

    @Override
    public Map<String, String> config() {
      return Map.of("topics", name, "connection.password", database.password());
    }

    /** Looks at a few keys only: counting rows would take the CPU that is being measured. */
    @Override
    public long progress() {
      String query =
          "SELECT coalesce(max(i), 0) FROM generate_series(%d, %d, %1$d) i WHERE (SELECT revision FROM people WHERE id = i) = %d"
              .formatted(PROBE_EVERY, RECORDS, REVISION);
      try (Statement statement = connection.createStatement()) {
        statement.execute("SET enable_seqscan = off; SET jit = off");
        ResultSet highest = statement.executeQuery(query);
        highest.next();
        return highest.getLong(1);
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public void verify() {
      assertThat(database.count("people WHERE " + Samples.isRight(REVISION))).isEqualTo(RECORDS);
    }

    @Override
    public void close() {
      try {
        connection.close();
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
