package io.millrace.source.database;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Suggestions;
import io.millrace.common.sql.Browser;
import io.millrace.common.sql.Names;
import io.millrace.common.sql.type.ResultColumn;
import io.millrace.common.sql.type.RowShape;
import io.millrace.common.value.Fingerprint;
import io.millrace.source.task.Item;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a table, applied to the columns that it has now. A row is the cells of {@link
 * #selected}.
 */
final class Layout {
  private final Origin origin;
  private final TableRules rules;
  private final boolean isExact;
  private final String from;
  private final List<ResultColumn> columns;
  private final Map<String, Term> terms = new LinkedHashMap<>();
  private final List<Term> selected = new ArrayList<>();
  private final List<Term> key;
  private final boolean hasPrimaryKey;
  private final Optional<Cursor> cursor;
  private final Condition filter;
  private final String sort;
  private final RowShape shape;
  private final long[] nameHashes;

  private Layout(Browser browser, Origin origin, TableRules rules, boolean isExact)
      throws SQLException {
    this.origin = origin;
    this.rules = rules;
    this.isExact = isExact;
    Names names = browser.session().dialect().names();
    from = origin.from(names);
    columns = browser.columns(from);
    for (ResultColumn column : columns) {
      Term term =
          new Term(
              "t." + names.quote(column.name()),
              column,
              column.nullable() || origin.table().isEmpty());
      if (terms.put(column.name(), term) != null) {
        throw new SettingException(
            DatabaseSource.QUERY,
            "has two columns named '" + column.name() + "'; rename one with AS");
      }
    }
    hasPrimaryKey = rules.key().isEmpty() && origin.table().isPresent();
    key =
        find(
            TableRules.KEY, hasPrimaryKey ? browser.primaryKey(origin.table().get()) : rules.key());
    if (key.isEmpty() && rules.changes().isPresent()) {
      throw new SettingException(
          TableRules.KEY,
          "is required for "
              + rules.changes().get().setting()
              + ", since "
              + origin.label()
              + " has no primary key");
    }
    List<Term> fields =
        rules.fields().isEmpty()
            ? List.copyOf(terms.values())
            : find(TableRules.FIELDS, rules.fields());
    cursor =
        rules.cursor().isEmpty()
            ? Optional.empty()
            : Optional.of(
                Cursor.of(
                    browser,
                    origin,
                    find(CursorRules.COLUMN, rules.cursor().get().column()),
                    rules.cursor().get(),
                    isExact));
    Filters filters = new Filters(browser, name -> find(TableRules.FILTER, name));
    filter =
        SettingException.blame(
            TableRules.FILTER, () -> rules.filter().map(filters::of).orElse(Condition.TRUE));
    sort =
        rules.sort().stream()
            .map(by -> find(TableRules.SORT, by.column()).sql() + (by.descends() ? " DESC" : ""))
            .collect(joining(", "));
    List<Integer> fieldPlaces = select(fields);
    List<Integer> keyPlaces = select(key);
    cursor.ifPresent(found -> select(List.of(found.term())));
    shape = new RowShape(selected.stream().map(Term::column).toList(), fieldPlaces, keyPlaces);
    nameHashes = selected.stream().mapToLong(term -> Fingerprint.of(term.sql())).toArray();
  }

  /** Throws {@link SettingException} for a setting that does not suit the columns. */
  static Layout of(Browser browser, Origin origin, TableRules rules, boolean isExact)
      throws SQLException {
    return new Layout(browser, origin, rules, isExact);
  }

  /** Has the database check the filter's values and the order, without reading a row. */
  void tryOut(Browser browser) throws SQLException {
    String order =
        Stream.of(sort, new Order(key, false).sql())
            .filter(sql -> !sql.isEmpty())
            .collect(joining(", "));
    browser
        .session()
        .query(query("1", filter, order) + " LIMIT 0", row -> true, filter.parameters().toArray());
  }

  /**
   * This, unless the columns have changed. In PostgreSQL and MySQL they then stay so until the
   * transaction ends.
   */
  Layout renewed(Browser browser) throws SQLException {
    return signature(browser.columns(from)).equals(signature(columns))
        ? this
        : of(browser, origin, rules, isExact);
  }

  String query(String selection, Condition where, String order) {
    return "SELECT "
        + selection
        + " FROM "
        + from
        + " WHERE "
        + where.sql()
        + (order.isEmpty() ? "" : " ORDER BY " + order);
  }

  List<Term> selected() {
    return selected;
  }

  List<Term> key() {
    return key;
  }

  Cursor cursor() {
    return cursor.orElseThrow();
  }

  /** Whether the cursor numbers the rows, so that a row with a new value is a new row. */
  boolean cursorIsId() {
    return origin.table().isPresent()
        && (cursor().term().column().numbersItself()
            || (hasPrimaryKey && key.equals(List.of(cursor().term()))));
  }

  Condition filter() {
    return filter;
  }

  /** Empty without the setting. */
  String sort() {
    return sort;
  }

  @SuppressWarnings("NullAway") // Java 17 hides what another module says of an array's elements.
  Item item(@Nullable Object[] row) {
    return new Item(shape.key(row), shape.value(row), null, null);
  }

  /** Where in a row the cell of this key or cursor column lies. */
  int place(Term term) {
    return selected.stream().map(Term::sql).toList().indexOf(term.sql());
  }

  /** Stays the same when a column is added that holds null. */
  long fingerprint(@Nullable Object[] row) {
    long sum = 0;
    for (int i = 0; i < row.length; i++) {
      sum += row[i] == null ? 0 : Fingerprint.of(nameHashes[i], Fingerprint.of(row[i]));
    }
    return Fingerprint.of(sum, 0);
  }

  private List<Integer> select(List<Term> wanted) {
    wanted.stream().filter(term -> place(term) < 0).forEach(selected::add);
    return wanted.stream().map(this::place).toList();
  }

  private List<Term> find(String setting, List<String> names) {
    return names.stream().map(name -> find(setting, name)).distinct().toList();
  }

  private Term find(String setting, String name) {
    List<String> similar =
        terms.containsKey(name)
            ? List.of(name)
            : terms.keySet().stream().filter(name::equalsIgnoreCase).toList();
    if (similar.size() != 1) {
      throw new SettingException(
          setting,
          origin.label()
              + " has no column '"
              + name
              + "'; "
              + Suggestions.hint(name, terms.keySet()));
    }
    return requireNonNull(terms.get(similar.get(0)));
  }

  private static List<?> signature(List<ResultColumn> columns) {
    return columns.stream()
        .map(
            column ->
                List.of(
                    column.name(),
                    column.reading().schema(),
                    column.reading().selection(),
                    column.nullable()))
        .toList();
  }
}
