package io.millrace.common.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The statements and clauses that the dialects have in common. Every name in them is quoted. */
public final class Sql {
  private Sql() {}

  public static String createTable(
      TableName table, Map<String, String> columnTypes, List<String> key) {
    StringJoiner parts =
        new StringJoiner(", ", "CREATE TABLE IF NOT EXISTS " + quote(table) + " (", ")");
    columnTypes.forEach(
        (name, type) ->
            parts.add(quote(name) + " " + type + (key.contains(name) ? " NOT NULL" : "")));
    if (!key.isEmpty()) {
      parts.add("PRIMARY KEY " + names(key.stream()));
    }
    return parts.toString();
  }

  public static String addColumn(TableName table, String name, String type) {
    return "ALTER TABLE " + quote(table) + " ADD COLUMN " + quote(name) + " " + type;
  }

  /** An insert or upsert whose values come from the clause {@code source}. */
  static String insert(Insert insert, String source) {
    String head =
        "INSERT INTO "
            + quote(insert.table().name())
            + " "
            + names(insert.targets().map(Column::name))
            + " "
            + source;
    if (insert.key().isEmpty()) {
      return head;
    }
    List<String> key =
        insert.key().stream().map(index -> insert.table().columns().get(index).name()).toList();
    String updates =
        insert
            .targets()
            .map(Column::name)
            .filter(name -> !key.contains(name))
            .map(name -> quote(name) + " = excluded." + quote(name))
            .collect(joining(", "));
    return head
        + " ON CONFLICT "
        + names(key.stream())
        + (updates.isEmpty() ? " DO NOTHING" : " DO UPDATE SET " + updates);
  }

  static String quote(TableName table) {
    return table.schema() == null
        ? quote(table.name())
        : quote(table.schema()) + "." + quote(table.name());
  }

  private static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private static String names(Stream<String> names) {
    return names.map(Sql::quote).collect(joining(", ", "(", ")"));
  }
}
