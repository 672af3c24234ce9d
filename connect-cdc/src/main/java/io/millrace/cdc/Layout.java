package io.millrace.cdc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.common.sql.Browser;
import io.millrace.common.sql.Names;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.TableName;
import io.millrace.common.sql.type.ResultColumn;
import io.millrace.common.sql.type.RowShape;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** A table's columns as they are now. Lists of numbers hold places among them. */
record Layout(
    Names names,
    TableName table,
    List<ResultColumn> columns,
    List<Integer> all,
    List<Integer> key) {
  /** Needs an open transaction. */
  static Layout of(Session session, TableName table) throws SQLException {
    Browser browser = session.dialect().browser(session);
    List<ResultColumn> columns = browser.columns(table);
    List<String> names = columns.stream().map(ResultColumn::name).toList();
    List<Integer> key = browser.primaryKey(table).stream().map(names::indexOf).toList();
    if (key.isEmpty() || key.contains(-1)) {
      throw new ConnectException(table + " has no primary key, or an invisible one");
    }
    return new Layout(
        session.dialect().names(),
        table,
        columns,
        IntStream.range(0, columns.size()).boxed().toList(),
        key);
  }

  RowShape shape(List<Integer> fields) {
    return new RowShape(columns, fields, key);
  }

  String select(List<Integer> places) {
    return places.stream()
        .map(place -> columns.get(place).reading().selection().formatted(name(place)))
        .collect(joining(", ", "SELECT ", " FROM " + names.quote(table)));
  }

  /** The cells of a result of {@link #select}, each in its column's place. */
  @Nullable Object[] fetch(ResultSet result, List<Integer> places) throws SQLException {
    @Nullable Object[] row = new Object[columns.size()];
    for (int i = 0; i < places.size(); i++) {
      int place = places.get(i);
      row[place] = columns.get(place).reading().fetcher().fetch(result, i + 1);
    }
    return row;
  }

  /** Reads these cells of the row from the table, and tells whether it was still there. */
  boolean complete(Session session, @Nullable Object[] row, List<Integer> places)
      throws SQLException {
    List<@Nullable Object[]> found =
        session.query(
            select(places)
                + key.stream()
                    .map(place -> name(place) + " = ?")
                    .collect(joining(" AND ", " WHERE ", "")),
            result -> fetch(result, places),
            key.stream().map(place -> requireNonNull(row[place])).toArray());
    found.forEach(current -> places.forEach(place -> row[place] = current[place]));
    return !found.isEmpty();
  }

  private String name(int place) {
    return names.quote(columns.get(place).name());
  }
}
