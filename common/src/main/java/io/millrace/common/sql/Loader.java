package io.millrace.common.sql;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes rows so that each has the effect that it would have alone. The statements here do that on
 * any table; a dialect adds faster ones for the tables that allow them.
 */
public abstract class Loader {
  private static final int WORTH_A_GUESS = 8;
  private static final int PARAMETERS_PER_STATEMENT = 12_000;
  private static final long BYTES_PER_STATEMENT = 512 << 10;

  protected final Session session;
  protected final Sql sql;

  private interface Guess {
    boolean holds() throws SQLException;
  }

  protected Loader(Session session) {
    this.session = session;
    this.sql = new Sql(session.dialect().names());
  }

  /** The rows are used up: some may be changed. */
  public final void write(Destination to, List<Row> rows) throws SQLException {
    for (Run run : Runs.of(to, rows)) {
      if (run.action() == Row.Action.UPDATE && run.updated().isEmpty()) {
        continue;
      }
      if (run.action() == Row.Action.INSERT && !to.isRowByRow()) {
        insertAll(run);
      } else if (to.isRowByRow() || !merge(run)) {
        writeEach(run);
      }
    }
  }

  /** Applies a keyed run in bulk, or says that it cannot and does nothing. */
  protected abstract boolean merge(Run run) throws SQLException;

  /** Inserts the rows in bulk, in their order. */
  protected void insertAll(Run run) throws SQLException {
    insertValues(run, insertInto(run), "");
  }

  protected String insertInto(Run run) {
    return "INSERT INTO " + sql.table(run) + " " + sql.columns(run, run.columns());
  }

  protected String deleteFrom(Run run) {
    return "DELETE FROM " + guarded(run);
  }

  /** Sends the rows as lists of values between two clauses, in statements of a bounded size. */
  protected final void insertValues(Run run, String head, String tail) throws SQLException {
    List<Row> rows = run.rows();
    int most =
        Math.max(1, Math.min(rowsPerStatement(), PARAMETERS_PER_STATEMENT / run.columns().size()));
    String statement = "";
    int count = 0;
    for (int from = 0; from < rows.size(); from += count) {
      int previous = count;
      long bytes = 0;
      count = 0;
      while (count < most && from + count < rows.size() && bytes < BYTES_PER_STATEMENT) {
        bytes += rows.get(from + count++).size();
      }
      statement = count == previous ? statement : head + sql.values(run, count) + tail;
      session.update(statement, rows.subList(from, from + count), run.columns());
    }
  }

  protected int rowsPerStatement() {
    return 1000;
  }

  /** Inserts the rows of an upsert, or none of them if that is refused. */
  protected final boolean insertsAsNew(Run run) throws SQLException {
    return attempt(
        () -> {
          insertAll(run);
          return true;
        });
  }

  private void writeEach(Run run) throws SQLException {
    switch (run.action()) {
      case INSERT -> session.batch(insertInto(run) + sql.values(run, 1), run.rows(), run.columns());
      case UPDATE -> session.batch(update(run), run.rows(), updateParameters(run));
      case DELETE -> session.batch(deleteFrom(run) + whereGuarded(run), run.rows(), run.to().key());
      case UPSERT, IGNORE -> upsert(run);
    }
  }

  /** Keys tend to be all new or all known, so the first row says what to try with the others. */
  private void upsert(Run run) throws SQLException {
    boolean wasNew = upsertEach(run.part(0, 1));
    Run rest = run.part(1, run.rows().size());
    if (rest.rows().size() < WORTH_A_GUESS || !(wasNew ? areNew(rest) : areKnown(rest))) {
      upsertEach(rest);
    }
  }

  private boolean areNew(Run run) throws SQLException {
    return run.to().hasUniqueKey() && !run.to().isRowByRow() && insertsAsNew(run);
  }

  private boolean areKnown(Run run) throws SQLException {
    return !run.updated().isEmpty()
        && attempt(
            () ->
                IntStream.of(session.batch(update(run), run.rows(), updateParameters(run)))
                    .allMatch(count -> count > 0));
  }

  /** Tells whether the last row was new. */
  private boolean upsertEach(Run run) throws SQLException {
    boolean updates = !run.updated().isEmpty();
    // Otherwise an update that counts no row has shown that there is none.
    boolean looks =
        !updates
            || run.to().condition() != null
            || run.to().table().constraints().coupling() != Constraints.Coupling.NONE;
    String update = update(run);
    String select = "SELECT 1 FROM " + sql.table(run) + sql.whereKey(run, "", index -> "?");
    String insert = insertInto(run) + sql.values(run, 1);
    List<Integer> parameters = updateParameters(run);
    boolean isNew = false;
    for (Row row : run.rows()) {
      isNew =
          !(updates && session.update(update, List.of(row), parameters) > 0)
              && !(looks && session.finds(select, row, run.to().key()));
      if (isNew) {
        session.update(insert, List.of(row), run.columns());
      }
    }
    return isNew;
  }

  private boolean attempt(Guess guess) throws SQLException {
    Savepoint before = session.call(Connection::setSavepoint);
    SQLException refusal = null;
    try {
      if (guess.holds()) {
        session.run(connection -> connection.releaseSavepoint(before));
        return true;
      }
    } catch (SQLException e) {
      Dialect.Fault fault = session.dialect().fault(e);
      if (fault == Dialect.Fault.OUTAGE || fault == Dialect.Fault.SETUP) {
        throw e;
      }
      refusal = e;
    }
    try {
      session.run(connection -> connection.rollback(before));
    } catch (SQLException e) {
      // The refusal may have ended the whole transaction, or the connection.
      throw requireNonNullElse(refusal, e);
    }
    return false;
  }

  private String update(Run run) {
    return "UPDATE "
        + guarded(run)
        + " SET "
        + sql.assignments(run, index -> "?")
        + whereGuarded(run);
  }

  private String guarded(Run run) {
    return run.to().condition() == null ? sql.table(run) : sql.existing(run);
  }

  private String whereGuarded(Run run) {
    return sql.whereKey(run, "", index -> "?") + sql.guard(run, "AND");
  }

  private static List<Integer> updateParameters(Run run) {
    return Stream.concat(run.updated().stream(), run.to().key().stream()).toList();
  }
}
