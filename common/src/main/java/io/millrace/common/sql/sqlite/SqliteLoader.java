package io.millrace.common.sql.sqlite;

import io.millrace.common.sql.Loader;
import io.millrace.common.sql.Run;
import io.millrace.common.sql.Session;
import java.sql.SQLException;

/** Upserts many rows in one statement. */
final class SqliteLoader extends Loader {
  SqliteLoader(Session session) {
    super(session);
  }

  @Override
  protected boolean merge(Run run) throws SQLException {
    if (!run.suitsNativeUpsert()) {
      return false;
    }
    String head = "INSERT INTO " + sql.existing(run) + " " + sql.columns(run, run.columns());
    insertValues(run, head, sql.onConflict(run));
    return true;
  }

  // A statement is compiled in time that grows with its rows, and there is no network to spare.
  @Override
  protected int rowsPerStatement() {
    return 100;
  }
}
