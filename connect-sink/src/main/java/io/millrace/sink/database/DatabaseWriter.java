package io.millrace.sink.database;

import io.millrace.common.sql.Dialect;
import io.millrace.common.sql.Dialect.Fault;
import io.millrace.common.sql.Session;
import io.millrace.common.task.Outage;
import io.millrace.sink.task.BatchRefused;
import io.millrace.sink.task.Outcome;
import io.millrace.sink.task.Rewind;
import io.millrace.sink.task.Writer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Keeps the connection, and decides what a failed transaction means. */
final class DatabaseWriter implements Writer {
  // One batch at a time: two could break a constraint that the records' own order keeps.
  // A task holds two batches.
  private static final Limits LIMITS = new Limits(20_000, 32 << 20, 1);

  private final DatabaseSink sink;
  private final String connector;
  private final Dialect dialect;
  private final Continuity continuity = new Continuity();
  private final AtomicBoolean cancelled = new AtomicBoolean();
  private volatile @Nullable Channel channel;

  DatabaseWriter(DatabaseSink sink, String connector) {
    this.sink = sink;
    this.connector = connector;
    this.dialect = sink.login().dialect();
  }

  @Override
  public Limits limits() {
    return LIMITS;
  }

  @Override
  public Optional<Duration> timeout() {
    return Optional.of(sink.patience().timeout());
  }

  @Override
  public boolean storesOffsets() {
    return sink.offsetTable() != null;
  }

  @Override
  public List<Outcome> write(List<SinkRecord> batch) {
    try {
      Channel open = connect();
      // The batch may have been put together before its partitions were taken away.
      if (cancelled.getAndSet(false)) {
        throw new Outage("The write was cancelled", null);
      }
      return write(open, batch);
    } catch (SQLException e) {
      String what =
          channel == null ? "Cannot connect to the database" : "Cannot write to the database";
      close();
      // Any cancellation has had its effect.
      cancelled.set(false);
      throw dialect.fault(e) == Fault.OUTAGE ? new Outage(what, e) : new ConnectException(what, e);
    } catch (Outage e) {
      close();
      throw e;
    }
  }

  @Override
  public void forget(Collection<TopicPartition> revoked) {
    continuity.forget(revoked);
  }

  @Override
  public void cancel() {
    cancelled.set(true);
    Channel open = channel;
    if (open != null) {
      open.session().abort();
    }
  }

  @Override
  public void close() {
    Channel open = channel;
    channel = null;
    if (open != null) {
      open.close();
    }
  }

  private List<Outcome> write(Channel open, List<SinkRecord> batch) throws SQLException {
    // Someone else may have inserted a key just after an upsert found it missing.
    boolean mayHaveRaced = batch.size() == 1;
    while (true) {
      Transaction transaction = new Transaction(sink, open, batch);
      try {
        Optional<List<Outcome>> outcomes = transaction.run(continuity);
        if (outcomes.isPresent()) {
          return outcomes.get();
        }
      } catch (Rewind e) {
        open.session().rollback();
        throw e;
      } catch (ConnectException e) {
        throwUnlessStale(open, transaction, e);
      } catch (SQLException e) {
        Fault fault = dialect.fault(e);
        if (fault == Fault.OUTAGE) {
          throw e;
        } else if (fault == Fault.SETUP) {
          throwUnlessStale(
              open, transaction, new ConnectException("Cannot write to the database", e));
        } else if (!rollsBack(open.session())) {
          close();
          throw new BatchRefused("the database refused it", e, grace(fault));
        } else if (fault == Fault.DUPLICATE && mayHaveRaced) {
          mayHaveRaced = false;
        } else {
          throwUnlessStale(
              open, transaction, new BatchRefused(transaction.describe(e), e, grace(fault)));
        }
      }
    }
  }

  private Duration grace(Fault fault) {
    return fault == Fault.REFERENCE ? sink.parentWait() : Duration.ZERO;
  }

  /** False where a refusal has ended the connection or, as SQLite's may, the transaction. */
  private boolean rollsBack(Session session) throws SQLException {
    if (session.isClosed()) {
      return false;
    }
    try {
      session.rollback();
      return true;
    } catch (SQLException e) {
      if (dialect.fault(e) == Fault.OUTAGE) {
        throw e;
      }
      return false;
    }
  }

  /** A failure counts only if the tables still are as the transaction took them to be. */
  private static void throwUnlessStale(
      Channel open, Transaction transaction, RuntimeException failure) throws SQLException {
    open.session().rollback();
    boolean stale = transaction.tablesHaveChanged();
    open.session().rollback();
    if (!stale) {
      throw failure;
    }
  }

  private Channel connect() throws SQLException {
    Channel open = channel;
    if (open == null || !open.session().isAlive()) {
      close();
      open = new Channel(sink, connector);
      channel = open;
    }
    return open;
  }
}
