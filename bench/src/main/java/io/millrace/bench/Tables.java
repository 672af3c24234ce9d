package io.millrace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.millrace.common.value.Values;
import io.millrace.testing.Database;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** Makes, fills and checks a table for each part of a load. */
record Tables(Database database, Load load) {
  void create() {
    // MySQL's plain text ends at 64 KB.
    String text = database.url().startsWith("jdbc:mysql") ? "mediumtext" : "text";
    String columns =
        load.shape().record(1).entrySet().stream()
            .map(field -> field.getKey() + " " + type(field.getValue(), text))
            .collect(joining(", "));
    forEach("DROP TABLE IF EXISTS %s", "CREATE TABLE %s (" + columns + ", PRIMARY KEY (id))");
  }

  /** Runs statements in which {@code %s} stands for the table. */
  void forEach(String... statements) {
    database.execute(
        load.parts().stream()
            .flatMap(part -> Stream.of(statements).map(sql -> sql.replace("%s", part.name())))
            .toArray(String[]::new));
  }

  /** For PostgreSQL. */
  void fill(int perTransaction) {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("SET synchronous_commit = off");
      CopyManager copier = connection.unwrap(PGConnection.class).getCopyAPI();
      for (Load.Part part : load.parts()) {
        for (long first = part.first(); first <= part.last(); first += perTransaction) {
          long last = Math.min(part.last(), first + perTransaction - 1);
          copier.copyIn(
              "COPY " + part.name() + " FROM STDIN (FORMAT csv)",
              new ByteArrayInputStream(
                  load.csv(LongStream.rangeClosed(first, last)).getBytes(UTF_8)));
        }
      }
    } catch (SQLException | IOException e) {
      throw new IllegalStateException(e);
    }
    forEach("VACUUM ANALYZE %s");
    database.execute("CHECKPOINT");
  }

  /** In transactions of 100 rows. */
  void insert() {
    String row = String.join(", ", Collections.nCopies(load.shape().record(1).size(), "?"));
    try (Connection connection = database.connect()) {
      for (Load.Part part : load.parts()) {
        for (long first = part.first(); first <= part.last(); first += 100) {
          List<Map<String, Object>> rows =
              LongStream.rangeClosed(first, Math.min(part.last(), first + 99))
                  .mapToObj(load.shape()::record)
                  .toList();
          String values = String.join("), (", Collections.nCopies(rows.size(), row));
          try (PreparedStatement insert =
              connection.prepareStatement(
                  "INSERT INTO " + part.name() + " VALUES (" + values + ")")) {
            int parameter = 1;
            for (Object value :
                rows.stream().flatMap(record -> record.values().stream()).toList()) {
              insert.setObject(parameter++, value instanceof Map ? Values.text(value) : value);
            }
            insert.execute();
          }
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  void check() {
    Arrivals arrivals = Arrivals.typed(load);
    Map<String, Object> sample = load.shape().record(1);
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.setFetchSize(500);
      for (Load.Part part : load.parts()) {
        try (ResultSet rows = statement.executeQuery("SELECT * FROM " + part.name())) {
          while (rows.next()) {
            arrivals.add(row(rows, sample));
          }
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    arrivals.expectLastOfEachKey();
  }

  private static Map<String, Object> row(ResultSet rows, Map<String, Object> sample)
      throws SQLException {
    Map<String, Object> row = new HashMap<>();
    int column = 1;
    for (Map.Entry<String, Object> field : sample.entrySet()) {
      Class<?> type = field.getValue() instanceof Map ? String.class : field.getValue().getClass();
      row.put(field.getKey(), rows.getObject(column++, type));
    }
    return row;
  }

  private static String type(Object value, String text) {
    return Map.<Class<?>, String>of(
            Long.class, "bigint", Double.class, "float8", Boolean.class, "boolean")
        .getOrDefault(value.getClass(), text);
  }
}
