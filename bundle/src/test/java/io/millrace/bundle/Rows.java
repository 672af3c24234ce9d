package io.millrace.bundle;

import io.millrace.common.value.JsonReader;
import io.millrace.common.value.JsonWriter;
import io.millrace.testing.Database;
import io.millrace.testing.Engine;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** What the suites of promises send through each connector. */
final class Rows {
  /** Fit for a table, a column, a file and a field; a dot would make it a path. */
  static final String AWKWARD_NAME = "o'\"x`; drop -- %s é";

  static final List<String> AWKWARD_TEXTS =
      List.of(
          "'; DROP TABLE items; --",
          "\\' OR 1=1 #",
          "\"}, {\"id\": 0",
          "$id",
          "{{ $page }} ${env:HOME} <<a>>",
          "../a?b=c&d#e%2F+",
          "line\r\nX-Other: 1\t\\N",
          "=1+1",
          "null",
          " 007 ",
          "更新 📮");

  private Rows() {}

  /** Each would be changed by a double, a zone or a guess; the hour is one that clocks skip. */
  static Map<String, Object> exact() {
    Map<String, Object> row = new LinkedHashMap<>();
    row.put(Subject.ID, 1L);
    row.put("whole", 9_007_199_254_740_993L);
    row.put("amount", new BigDecimal("12345678901234567890.123456789012"));
    row.put("code", "007");
    row.put("moment", LocalDateTime.parse("2026-03-08T02:30:00.123456"));
    row.put("birthday", LocalDate.parse("1969-12-31"));
    row.put("nothing", null);
    return row;
  }

  static List<Map<String, Object>> awkward() {
    return numbered(AWKWARD_TEXTS.size(), AWKWARD_NAME, AWKWARD_TEXTS::get);
  }

  /** 3 MB, in so many rows. */
  static List<Map<String, Object>> bulk(int count) {
    String body = "x".repeat(3_000_000 / count);
    return numbered(count, "body", any -> body);
  }

  /** As JSON has it, which knows no dates. */
  static Map<String, Object> plain(Map<String, Object> row) {
    Map<String, Object> plain = new LinkedHashMap<>(row);
    plain.replaceAll((name, value) -> value instanceof Temporal ? value.toString() : value);
    return plain;
  }

  static String json(List<Map<String, Object>> rows) {
    return JsonWriter.text(rows.stream().map(Rows::plain).toList());
  }

  @SuppressWarnings("unchecked")
  static Map<String, Object> parse(byte[] json) throws IOException {
    return (Map<String, Object>) JsonReader.DECIMALS.read(json);
  }

  /** Each value as its text, so that a decimal may travel as its digits. */
  static List<Map<String, String>> texts(Collection<Map<String, Object>> rows) {
    List<Map<String, String>> all = new ArrayList<>();
    for (Map<String, Object> row : rows) {
      Map<String, String> texts = new HashMap<>();
      row.forEach((name, value) -> texts.put(name, value == null ? null : value.toString()));
      texts.remove("_id");
      all.add(texts);
    }
    return all;
  }

  static Set<Long> ids(Collection<Map<String, Object>> rows) {
    return rows.stream().map(row -> (Long) row.get(Subject.ID)).collect(Collectors.toSet());
  }

  /** Creates a table for rows like this one. */
  static void create(Database database, String table, Map<String, Object> like) {
    Engine engine = Engine.of(database);
    Map<Class<?>, String> types =
        Map.of(
            Long.class, "bigint",
            BigDecimal.class, "decimal(32, 12)",
            LocalDateTime.class, engine.localTimestamp(),
            LocalDate.class, "date",
            String.class, engine.isMySql() ? "mediumtext CHARACTER SET utf8mb4" : "text");
    StringJoiner columns = new StringJoiner(", ");
    like.forEach(
        (name, value) -> columns.add(quoted(database, name) + " " + types.get(type(value))));
    database.execute(
        "CREATE TABLE %s (%s, PRIMARY KEY (id))".formatted(quoted(database, table), columns));
  }

  static void insert(Database database, String table, List<Map<String, Object>> rows)
      throws SQLException {
    String sql =
        "INSERT INTO %s VALUES (?%s)"
            .formatted(quoted(database, table), ", ?".repeat(rows.get(0).size() - 1));
    try (Connection connection = database.connect();
        PreparedStatement insert = connection.prepareStatement(sql)) {
      connection.setAutoCommit(false);
      for (Map<String, Object> row : rows) {
        int column = 0;
        for (Object value : row.values()) {
          insert.setObject(++column, value);
        }
        insert.addBatch();
      }
      insert.executeBatch();
      connection.commit();
    }
  }

  static List<Map<String, Object>> select(Database database, String table, Map<String, Object> like)
      throws SQLException {
    List<Map<String, Object>> rows = new ArrayList<>();
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT * FROM " + quoted(database, table))) {
      while (result.next()) {
        Map<String, Object> row = new HashMap<>();
        for (Map.Entry<String, Object> column : like.entrySet()) {
          row.put(column.getKey(), result.getObject(column.getKey(), type(column.getValue())));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static List<Map<String, Object>> numbered(
      int count, String field, IntFunction<String> value) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Map<String, Object> row = new LinkedHashMap<>(Map.of(Subject.ID, i + 1L));
      row.put(field, value.apply(i));
      rows.add(row);
    }
    return rows;
  }

  private static Class<?> type(Object value) {
    return value == null ? String.class : value.getClass();
  }

  private static String quoted(Database database, String name) {
    String quote = Engine.of(database).isMySql() ? "`" : "\"";
    return quote + name.replace(quote, quote + quote) + quote;
  }
}
