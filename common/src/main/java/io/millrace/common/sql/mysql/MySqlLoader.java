package io.millrace.common.sql.mysql;

import io.millrace.common.sql.Loader;
import io.millrace.common.sql.Run;
import io.millrace.common.sql.Session;
import java.sql.SQLException;

/** Upserts many rows in one statement, where the key is the only thing that they can collide on. */
final class MySqlLoader extends Loader {
  MySqlLoader(Session session) {
    super(session);
  }

  @Override
  protected boolean merge(Run run) throws SQLException {
    // The clause cannot name a key: it would update whichever row the new one collides with.
    if (!run.suitsNativeUpsert() || run.to().hasOtherUniqueKey() || run.to().condition() != null) {
      return false;
    }
    String key = sql.column(run, run.to().key().get(0));
    String assignments =
        run.updated().isEmpty()
            ? key + " = " + key
            : sql.assignments(run, index -> "VALUES(" + sql.column(run, index) + ")");
    insertValues(run, insertInto(run), " ON DUPLICATE KEY UPDATE " + assignments);
    return true;
  }

  // MariaDB before 11.6 takes an alias only in the form for several tables.
  @Override
  protected String deleteFrom(Run run) {
    return run.to().condition() == null
        ? super.deleteFrom(run)
        : "DELETE existing FROM " + sql.existing(run);
  }
}
