package io.millrace.common.sql;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntFunction;

/** The statements and clauses that the dialects have in common. Every name in them is quoted. */
public final class Sql {
  private final Names names;

  public Sql(Names names) {
    this.names = names;
  }

  public String createTable(TableName table, Map<String, String> columnTypes, List<String> key) {
    StringJoiner parts =
        new StringJoiner(", ", "CREATE TABLE IF NOT EXISTS " + names.quote(table) + " (", ")");
    columnTypes.forEach(
        (name, type) ->
            parts.add(names.quote(name) + " " + type + (key.contains(name) ? " NOT NULL" : "")));
    if (!key.isEmpty()) {
      parts.add(key.stream().map(names::quote).collect(joining(", ", "PRIMARY KEY (", ")")));
    }
    return parts.toString();
  }

  public String addColumn(TableName table, String name, String type) {
    return "ALTER TABLE " + names.quote(table) + " ADD COLUMN " + names.quote(name) + " " + type;
  }

  public String table(Run run) {
    return names.quote(run.to().table().name());
  }

  public String column(Run run, int index) {
    return names.quote(run.to().column(index).name());
  }

  public String columns(Run run, List<Integer> indexes) {
    return indexes.stream().map(index -> column(run, index)).collect(joining(", ", "(", ")"));
  }

  /** The table as {@code existing}, the name by which a condition knows it. */
  public String existing(Run run) {
    return table(run) + " AS existing";
  }

  /** The placeholders of so many rows. */
  String values(Run run, int rows) {
    String row = "(?" + ", ?".repeat(run.columns().size() - 1) + ")";
    return " VALUES " + String.join(", ", Collections.nCopies(rows, row));
  }

  /** Sets each updated column to what {@code value} gives for its index. */
  public String assignments(Run run, IntFunction<String> value) {
    return run.updated().stream()
        .map(index -> column(run, index) + " = " + value.apply(index))
        .collect(joining(", "));
  }

  /**
   * Compares each of the key's columns, behind {@code qualifier}, with what {@code value} gives.
   */
  public String whereKey(Run run, String qualifier, IntFunction<String> value) {
    return run.to().key().stream()
        .map(index -> qualifier + column(run, index) + " = " + value.apply(index))
        .collect(joining(" AND ", " WHERE ", ""));
  }

  /** The user's condition behind {@code keyword}, if there is one. It may end in a comment. */
  public String guard(Run run, String keyword) {
    String condition = run.to().condition();
    return condition == null ? "" : " " + keyword + " (" + condition + "\n)";
  }

  /** The upsert clause of PostgreSQL and SQLite. */
  public String onConflict(Run run) {
    String action =
        run.updated().isEmpty()
            ? "NOTHING"
            : "UPDATE SET "
                + assignments(run, index -> "excluded." + column(run, index))
                + guard(run, "WHERE");
    return " ON CONFLICT " + columns(run, run.to().key()) + " DO " + action;
  }
}
