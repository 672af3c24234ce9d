package io.millrace.common.sql;

import io.millrace.common.task.Previewable;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection on which nothing takes longer than a time-out. The caller ends its transactions. */
public final class Session implements AutoCloseable {
  /** The SQLSTATE of a session that was broken off; every dialect takes it for an outage. */
  public static final String BROKEN = "08006";

  private static final Logger LOG = LoggerFactory.getLogger(Session.class);
  private static final Logger TRACE = LoggerFactory.getLogger(Previewable.TRACE);
  // A server or pooler may close a connection that is idle, which is no outage.
  private static final Duration TRUSTED_FOR = Duration.ofSeconds(1);
  // The database's own time-out says more, so it gets the first word.
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Dialect dialect;
  private final Connection connection;
  private final Duration timeout;
  private final Watchdog watchdog;
  private final Statements statements;
  private long lastUseNanos = System.nanoTime();

  /** Reads the current row of a result. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Takes the current row of a result. */
  public interface RowTaker {
    void take(ResultSet row) throws SQLException;
  }

  /** Work on the connection that has a result. */
  public interface Call<T> {
    T on(Connection connection) throws SQLException;
  }

  /** Work on the connection that has none. */
  public interface Step {
    void on(Connection connection) throws SQLException;
  }

  private Session(Dialect dialect, Connection connection, Duration timeout) {
    this.dialect = dialect;
    this.connection = connection;
    this.timeout = timeout;
    this.watchdog = new Watchdog(connection, timeout.plus(GRACE));
    this.statements = new Statements(dialect, connection);
  }

  /** Takes charge of a connection that the dialect has made. */
  public static Session on(Dialect dialect, Connection connection, Duration timeout)
      throws SQLException {
    Session session = new Session(dialect, connection, timeout);
    try {
      connection.setAutoCommit(false);
      dialect.watch(connection, session.watchdog::hasBroken);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    session.watchdog.start();
    return session;
  }

  public Dialect dialect() {
    return dialect;
  }

  public void begin() throws SQLException {
    dialect.begin(this, timeout);
  }

  public void commit() throws SQLException {
    run(Connection::commit);
    // They hold on to their last values.
    statements.closeAll();
  }

  public void rollback() throws SQLException {
    run(Connection::rollback);
  }

  /** Runs SQL that has no parameters. */
  public void execute(String sql) throws SQLException {
    run(
        open -> {
          try (Statement statement = open.createStatement()) {
            statement.execute(sql);
          }
        });
  }

  /** Returns how many rows the statement affected. */
  public int update(String sql, Object... parameters) throws SQLException {
    return call(open -> statements.prepare(sql, parameters).executeUpdate());
  }

  public <T> List<T> query(String sql, RowReader<T> reader, Object... parameters)
      throws SQLException {
    return call(
        open -> {
          List<T> rows = new ArrayList<>();
          try (ResultSet results = statements.prepare(sql, parameters).executeQuery()) {
            while (results.next()) {
              rows.add(reader.read(results));
            }
          }
          return rows;
        });
  }

  /** Holds only so many rows at a time. The time-out counts from one row to the next. */
  void stream(String sql, Object[] parameters, int fetchRows, RowTaker taker) throws SQLException {
    TRACE.debug("{}", sql);
    run(
        open -> {
          PreparedStatement statement = statements.prepare(sql, parameters);
          statement.setFetchSize(fetchRows);
          try (ResultSet results = statement.executeQuery()) {
            while (results.next()) {
              taker.take(results);
              watchdog.busy();
              // The driver may have more rows in hand.
              if (watchdog.hasBroken()) {
                throw new SQLException("The connection was broken off", BROKEN);
              }
            }
          }
        });
  }

  /** Whether the database has only just answered, or the connection is still good. */
  public boolean isAlive() {
    try {
      return System.nanoTime() - lastUseNanos < TRUSTED_FOR.toNanos()
          || call(open -> dialect.isStillGood(open, timeout));
    } catch (SQLException e) {
      return false;
    }
  }

  /** Breaks off the work in progress, so that it is not committed. Any thread may call it. */
  public void abort() {
    watchdog.breakNow();
  }

  @Override
  public void close() {
    try (watchdog) {
      watchdog.busy();
      connection.close();
    } catch (SQLException e) {
      LOG.debug("Cannot close the connection: SQLSTATE {}", e.getSQLState());
    }
  }

  public boolean isClosed() throws SQLException {
    return connection.isClosed();
  }

  /** One statement, whose parameters are these columns of each row in turn. */
  int update(String sql, List<Row> rows, List<Integer> columns) throws SQLException {
    return call(open -> statements.prepare(sql, rows, columns).executeUpdate());
  }

  /** The statement once for each row, without waiting for each reply. */
  int[] batch(String sql, List<Row> rows, List<Integer> columns) throws SQLException {
    return call(open -> statements.batch(sql, rows, columns).executeBatch());
  }

  public boolean finds(String sql, Row row, List<Integer> columns) throws SQLException {
    return call(
        open -> {
          try (ResultSet results = statements.prepare(sql, List.of(row), columns).executeQuery()) {
            return results.next();
          }
        });
  }

  public void run(Step step) throws SQLException {
    call(
        open -> {
          step.on(open);
          return true;
        });
  }

  public <T> T call(Call<T> work) throws SQLException {
    if (watchdog.hasBroken()) {
      throw new SQLException("The connection was broken off", BROKEN);
    }
    watchdog.busy();
    try {
      return work.on(connection);
    } catch (SQLException e) {
      // SQLite's driver has closed the one that failed.
      statements.closeAll();
      if (watchdog.hasBroken()) {
        throw new SQLException(
            "The statement was cancelled, or took more than timeout.ms", BROKEN, e);
      }
      // The wrapper's message quotes the whole statement.
      throw e instanceof BatchUpdateException && e.getCause() instanceof SQLException cause
          ? cause
          : e;
    } finally {
      watchdog.idle();
      lastUseNanos = System.nanoTime();
    }
  }
}
