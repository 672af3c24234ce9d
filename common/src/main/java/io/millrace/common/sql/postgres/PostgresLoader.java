package io.millrace.common.sql.postgres;

import static java.util.stream.Collectors.joining;

import io.millrace.common.sql.Loader;
import io.millrace.common.sql.Row;
import io.millrace.common.sql.Run;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.TableName;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The bulk paths of PostgreSQL. Inserts are copied straight in, and so are upserts for as long as
 * their keys prove to be new. Other changes are copied to a staging table and merged from there; if
 * they are few, or the user may not create one, they go as an array for each column. Upserts whose
 * keys prove to exist are plain updates.
 */
final class PostgresLoader extends Loader {
  // Creating a table costs about as much as parsing this many rows.
  private static final int WORTH_A_TABLE = 500;
  private static final String STAGE = "pg_temp.millrace_stage";
  private static final String INCOMING = "millrace_incoming";
  private static final String UPDATED = "millrace_updated";
  private static final String NUMBER = "\"#n\"";

  private final Map<TableName, Keys> lastKeys = new HashMap<>();
  private @Nullable Boolean mayStage;

  /** What the keys of a large upsert turned out to be, which the next one is likely to repeat. */
  private enum Keys {
    NEW,
    KNOWN,
    MIXED
  }

  PostgresLoader(Session session) {
    super(session);
  }

  @Override
  protected void insertAll(Run run) throws SQLException {
    String target = sql.table(run) + " " + sql.columns(run, run.columns());
    session.run(connection -> PostgresCopy.send(connection, target, run, false));
  }

  @Override
  protected String insertInto(Run run) {
    return super.insertInto(run) + " OVERRIDING SYSTEM VALUE";
  }

  @Override
  protected boolean merge(Run run) throws SQLException {
    boolean mayBeNew =
        (run.action() == Row.Action.UPSERT || run.action() == Row.Action.IGNORE)
            && run.to().hasUniqueKey()
            && run.rows().size() >= WORTH_A_TABLE;
    TableName table = run.to().table().name();
    if (run.unordered()) {
      Keys likely = mayBeNew ? lastKeys.getOrDefault(table, Keys.MIXED) : Keys.MIXED;
      int inserted =
          likely == Keys.NEW && insertsAsNew(run)
              ? run.rows().size()
              : mergeUnordered(run, likely == Keys.KNOWN);
      if (mayBeNew) {
        lastKeys.put(
            table,
            inserted == run.rows().size() ? Keys.NEW : inserted == 0 ? Keys.KNOWN : Keys.MIXED);
      }
      return true;
    }
    if (run.suitsNativeUpsert()) {
      String statement =
          "INSERT INTO %s %s OVERRIDING SYSTEM VALUE%s ORDER BY %s%s"
              .formatted(
                  sql.existing(run),
                  sql.columns(run, run.columns()),
                  select(run, "(" + arrays(run) + ") AS sent"),
                  NUMBER,
                  sql.onConflict(run));
      sendArrays(statement, distinctParts(run));
      return true;
    }
    return false;
  }

  /** Returns the statement's count, which for an upsert is that of the new rows. */
  private int mergeUnordered(Run run, boolean mayBeKnown) throws SQLException {
    // Without statistics of the incoming rows, the planner would rather read the whole table.
    String scans = run.to().hasUniqueKey() ? "off" : "on";
    session.execute(
        "SET LOCAL enable_hashjoin = %1$s; SET LOCAL enable_mergejoin = %1$s".formatted(scans));
    if (run.rows().size() < WORTH_A_TABLE || !mayStage()) {
      return sendArrays(mergeStatement(run, "(" + arrays(run) + ")"), List.of(run))[0];
    }
    session.execute(
        run.columns().stream()
            .map(index -> field(index) + " " + run.to().column(index).type().name())
            .collect(joining(", ", "CREATE TABLE " + STAGE + " (", ", " + NUMBER + " integer)")));
    session.run(connection -> PostgresCopy.send(connection, STAGE, run, true));
    String staged = "NOT MATERIALIZED (TABLE " + STAGE + ")";
    // If a key is new after all, the merge sets the other rows to the same values again.
    boolean areKnown =
        mayBeKnown
            && updatesEveryMatch(run)
            && session.update(with(staged) + update(run)) == run.rows().size();
    int count = areKnown ? 0 : session.update(mergeStatement(run, staged));
    session.execute("DROP TABLE " + STAGE);
    return count;
  }

  /** Updates before it inserts: {@code ON CONFLICT} is slower, and refuses a partial change. */
  private String mergeStatement(Run run, String source) {
    if (run.action() == Row.Action.DELETE) {
      return with(source) + "DELETE FROM " + sql.existing(run) + " USING " + guardedMatch(run);
    }
    if (run.action() == Row.Action.UPDATE) {
      return with(source) + update(run);
    }
    String isNew =
        updatesEveryMatch(run)
            ? NUMBER + " NOT IN (TABLE " + UPDATED + ")"
            : "NOT EXISTS (SELECT FROM " + sql.existing(run) + match(run) + ")";
    return with(source)
        + (run.updated().isEmpty()
            ? ""
            : ", " + UPDATED + " AS (" + update(run) + " RETURNING " + NUMBER + ") ")
        + insertInto(run)
        + select(run, INCOMING)
        + " WHERE "
        + isNew;
  }

  private static String with(String source) {
    return "WITH " + INCOMING + " AS " + source + " ";
  }

  private String update(Run run) {
    return "UPDATE %s SET %s FROM %s"
        .formatted(
            sql.existing(run), sql.assignments(run, PostgresLoader::field), guardedMatch(run));
  }

  private String match(Run run) {
    return sql.whereKey(run, "existing.", PostgresLoader::field);
  }

  private String guardedMatch(Run run) {
    return INCOMING + match(run) + sql.guard(run, "AND");
  }

  /** Whether the rows that an update counts are exactly those whose keys exist. */
  private static boolean updatesEveryMatch(Run run) {
    return !run.updated().isEmpty() && run.to().condition() == null && run.to().hasUniqueKey();
  }

  /** A statement cannot upsert a key twice, so a repeated key begins the next. */
  private static List<Run> distinctParts(Run run) {
    List<Run> parts = new ArrayList<>();
    Set<Object> keys = new HashSet<>();
    int start = 0;
    for (int i = 0; i < run.rows().size(); i++) {
      Object key = run.rows().get(i).key(run.to().key());
      if (!keys.add(key)) {
        parts.add(run.part(start, i));
        start = i;
        keys = new HashSet<>(List.of(key));
      }
    }
    parts.add(run.part(start, run.rows().size()));
    return parts;
  }

  private int[] sendArrays(String statement, List<Run> parts) throws SQLException {
    return session.call(
        connection -> {
          try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            for (Run part : parts) {
              int parameter = 1;
              for (int column : part.columns()) {
                prepared.setObject(parameter++, literals(part.rows(), column));
              }
              prepared.addBatch();
            }
            return prepared.executeBatch();
          }
        });
  }

  private static @Nullable String[] literals(List<Row> rows, int column) {
    @Nullable String[] literals = new String[rows.size()];
    for (int i = 0; i < literals.length; i++) {
      Object value = rows.get(i).get(column);
      literals[i] = value == null ? null : PostgresTypes.literal(value);
    }
    return literals;
  }

  private boolean mayStage() throws SQLException {
    if (mayStage == null) {
      String query = "SELECT has_database_privilege(current_database(), 'TEMP')";
      mayStage = session.query(query, row -> row.getBoolean(1)).get(0);
    }
    return mayStage;
  }

  /** A query for the rows in arrays of text, with the columns of a staging table. */
  private static String arrays(Run run) {
    return "SELECT %s, %s FROM unnest(%s) WITH ORDINALITY AS sent(%s, %2$s)"
        .formatted(
            list(run, index -> field(index) + "::" + run.to().column(index).type().name()),
            NUMBER,
            list(run, index -> "?::text[]"),
            list(run, PostgresLoader::field));
  }

  private static String select(Run run, String source) {
    return " SELECT " + list(run, PostgresLoader::field) + " FROM " + source;
  }

  private static String list(Run run, IntFunction<String> item) {
    return run.columns().stream().map(item::apply).collect(joining(", "));
  }

  // Odd names, so that those in a user's condition can only mean the table's columns.
  private static String field(int index) {
    return "\"#" + index + "\"";
  }
}
