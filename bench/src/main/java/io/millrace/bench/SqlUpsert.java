package io.millrace.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.Broker;
import io.millrace.testing.Database;
import io.millrace.testing.MySql;
import io.millrace.testing.Servers;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Upserts a topic of new keys into MySQL or SQLite. */
final class SqlUpsert implements LoopWorkload {
  private static final Duration LONGEST_LOOP = Duration.ofSeconds(5);

  private final String name;
  private final int records;
  private final Database database;
  private final Servers.Server server;
  private final String upsert;

  private SqlUpsert(
      String name,
      Broker broker,
      int records,
      Database database,
      Servers.Server server,
      String onConflict,
      String newValue) {
    this.name = name;
    this.records = records;
    this.database = database;
    this.server = server;
    this.upsert =
        Samples.FIELDS.stream()
                .map(field -> "?")
                .collect(joining(", ", "INSERT INTO people VALUES (", ") " + onConflict + " "))
            + Samples.FIELDS.stream()
                .skip(1)
                .map(field -> field.get(0) + " = " + newValue.replace("?", field.get(0)))
                .collect(joining(", "));
    Upsert.fill(broker, name, records);
  }

  static SqlUpsert mySql(String name, Broker broker) {
    MySql server =
        new MySql(
            MySql.Flavor.MYSQL, "--innodb-buffer-pool-size=1G", "--innodb-redo-log-capacity=2G");
    return new SqlUpsert(
        name,
        broker,
        200_000,
        server.newDatabase(),
        server,
        "ON DUPLICATE KEY UPDATE",
        "VALUES(?)");
  }

  static SqlUpsert sqlite(String name, Broker broker) {
    Database database = Database.sqlite(Bench.FOLDER.resolve("people.db"));
    // Otherwise looking at the progress would hold up the writer.
    database.execute("PRAGMA journal_mode = WAL");
    return new SqlUpsert(
        name, broker, 600_000, database, () -> {}, "ON CONFLICT (id) DO UPDATE SET", "excluded.?");
  }

  @Override
  public List<Contender> contenders() {
    return Upsert.millrace(
            "connector.class=DatabaseSinkConnector\ntable.name.format=people\n", records)
        .toList();
  }

  @Override
  public Run prepare(Contender contender, String runName) {
    Upsert.createTable(database);
    return new Run() {
      @Override
      public Map<String, String> config() {
        Map<String, String> config = new HashMap<>(database.settings());
        config.put("topics", name);
        return config;
      }

      @Override
      public long progress() {
        return Long.parseLong(database.rows("SELECT coalesce(max(id), 0) FROM people").get(0));
      }

      @Override
      public void verify() {
        String right =
            "email = concat('user', id, '@example.com') AND city = 'Zürich' AND balance = id % 10000 + 0.25";
        assertThat(database.count("people WHERE " + right)).isEqualTo(records);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public double loop() {
    List<Map<?, ?>> rows = LoopWorkload.records(records);
    Upsert.createTable(database);
    try (Connection connection = database.connect();
        PreparedStatement statement = connection.prepareStatement(upsert)) {
      connection.setAutoCommit(false);
      long started = System.nanoTime();
      int from = 0;
      // MySQL's driver sends a batch row by row, which would take minutes for all of them.
      for (;
          from < records && System.nanoTime() - started < LONGEST_LOOP.toNanos();
          from += BATCH) {
        for (Map<?, ?> row : rows.subList(from, Math.min(records, from + BATCH))) {
          int parameter = 1;
          for (Object value : row.values()) {
            statement.setObject(parameter++, value);
          }
          statement.addBatch();
        }
        statement.executeBatch();
        connection.commit();
      }
      return Math.min(from, records) * 1e9 / (System.nanoTime() - started);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
