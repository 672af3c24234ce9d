package io.millrace.sink.database;

import static java.util.Objects.requireNonNull;

import io.millrace.common.sql.Dialect;
import io.millrace.common.sql.Insert;
import io.millrace.common.sql.TableName;
import io.millrace.common.task.Outage;
import io.millrace.sink.task.BatchRefused;
import io.millrace.sink.task.Outcome;
import io.millrace.sink.task.Writer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes each batch in one transaction. */
final class DatabaseWriter implements Writer {
  private static final Logger LOG = LoggerFactory.getLogger(DatabaseWriter.class);
  // One batch at a time: two could break a constraint that the records' own order keeps.
  private static final Limits LIMITS = new Limits(10_000, 16 << 20, 1);
  private static final Outcome TOMBSTONE =
      new Outcome.Skipped("it is a tombstone, and this sink deletes no rows");

  private final DatabaseSink sink;
  private final Dialect dialect;
  private volatile @Nullable Connection connection;
  private volatile boolean cancelled;

  DatabaseWriter(DatabaseSink sink) {
    this.sink = sink;
    this.dialect = sink.login().dialect();
  }

  @Override
  public Limits limits() {
    return LIMITS;
  }

  @Override
  public List<Outcome> write(List<SinkRecord> batch) {
    cancelled = false;
    Connection open = connect();
    // While it was being made, there was no connection to abort.
    if (cancelled) {
      throw new Outage("The write was cancelled", null);
    }
    try {
      Outcome[] outcomes = new Outcome[batch.size()];
      for (Insert insert : Inserts.of(rows(open, batch, outcomes))) {
        dialect.write(open, insert);
      }
      open.commit();
      return Arrays.asList(outcomes);
    } catch (SQLException e) {
      if (dialect.fault(e) == Dialect.Fault.ROW) {
        rollBack(open);
        throw new BatchRefused("the database refused it", e);
      }
      close();
      throw failure("Cannot write to the database", e);
    }
  }

  @Override
  public void cancel() {
    cancelled = true;
    Connection open = connection;
    try {
      if (open != null) {
        open.abort(Runnable::run);
      }
    } catch (SQLException e) {
      LOG.debug("Cannot abort the connection: SQLSTATE {}", e.getSQLState());
    }
  }

  @Override
  public void close() {
    try (Connection open = connection) {
      connection = null;
    } catch (SQLException e) {
      LOG.debug("Cannot close the connection: SQLSTATE {}", e.getSQLState());
    }
  }

  /** The rows of the records that fit their tables. Each record's outcome is set on the way. */
  private List<Row> rows(Connection open, List<SinkRecord> batch, Outcome[] outcomes)
      throws SQLException {
    Map<String, TableName> names = new HashMap<>();
    Map<TableName, List<Change>> byTable = new LinkedHashMap<>();
    @Nullable Change[] changes = new Change[batch.size()];
    for (int i = 0; i < changes.length; i++) {
      SinkRecord record = batch.get(i);
      outcomes[i] = record.value() == null ? TOMBSTONE : Outcome.WRITTEN;
      Change change =
          record.value() == null ? null : orReject(() -> Change.of(record), outcomes, i);
      if (change != null) {
        changes[i] = change;
        byTable
            .computeIfAbsent(
                names.computeIfAbsent(record.topic(), sink::tableFor), name -> new ArrayList<>())
            .add(change);
      }
    }
    Map<TableName, Target> targets = new HashMap<>();
    for (Map.Entry<TableName, List<Change>> table : byTable.entrySet()) {
      targets.put(table.getKey(), new Tables(sink, open).prepare(table.getKey(), table.getValue()));
    }
    List<Row> rows = new ArrayList<>(changes.length);
    for (int i = 0; i < changes.length; i++) {
      Change change = changes[i];
      Row row =
          change == null
              ? null
              : orReject(
                  () -> requireNonNull(targets.get(names.get(change.record().topic()))).row(change),
                  outcomes,
                  i);
      if (row != null) {
        rows.add(row);
      }
    }
    return rows;
  }

  private static <T> @Nullable T orReject(Supplier<T> conversion, Outcome[] outcomes, int index) {
    try {
      return conversion.get();
    } catch (IllegalArgumentException e) {
      outcomes[index] = new Outcome.Rejected(String.valueOf(e.getMessage()));
      return null;
    }
  }

  private Connection connect() {
    Connection open = connection;
    try {
      if (open == null || open.isClosed()) {
        open = sink.login().connect(sink.patience().timeout());
        connection = open;
      }
      return open;
    } catch (SQLException e) {
      throw failure("Cannot connect to the database", e);
    }
  }

  private void rollBack(Connection open) {
    try {
      open.rollback();
    } catch (SQLException e) {
      close();
    }
  }

  private RuntimeException failure(String what, SQLException cause) {
    return dialect.fault(cause) == Dialect.Fault.OUTAGE
        ? new Outage(what, cause)
        : new ConnectException(what, cause);
  }
}
