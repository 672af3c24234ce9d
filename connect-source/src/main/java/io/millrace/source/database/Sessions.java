package io.millrace.source.database;

import io.millrace.common.sql.Browser;
import io.millrace.common.sql.Dialect;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.settings.DatabaseLogin;
import io.millrace.common.task.Outage;
import io.millrace.common.task.Retries;
import io.millrace.source.task.Polling;
import java.sql.SQLException;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * The few connections that a task's readers share. Each piece of work is a transaction of its own.
 */
final class Sessions implements AutoCloseable {
  private static final int MOST = 2;
  private static final String READ_ONLY = "25006";

  private final DatabaseLogin login;
  private final Polling polling;
  private final Retries retries;
  private final Semaphore free = new Semaphore(MOST, true);

  private final Deque<Session> idle = new ConcurrentLinkedDeque<>();
  private final Set<Session> open = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  /** What is done in one transaction. It is done again after an outage. */
  interface Work<T> {
    T with(Browser browser) throws SQLException;
  }

  Sessions(DatabaseLogin login, Polling polling, Retries retries) {
    this.login = login;
    this.polling = polling;
    this.retries = retries;
  }

  static RuntimeException failure(Dialect dialect, SQLException cause) {
    // A sink waits until it may write; a query that writes never may.
    boolean writes = READ_ONLY.equals(cause.getSQLState());
    return dialect.fault(cause) == Dialect.Fault.OUTAGE && !writes
        ? new Outage("The database is out of reach", cause)
        : new ConnectException("The database refuses the read", cause);
  }

  /** The most records in a run; 0 is any number. */
  long limit() {
    return polling.limit();
  }

  <T> T transact(Work<T> work) throws InterruptedException {
    return retries.run(() -> attempt(work));
  }

  @Override
  public void close() {
    closed = true;
    open.forEach(Session::abort);
    for (Session next = idle.poll(); next != null; next = idle.poll()) {
      discard(next);
    }
  }

  private <T> T attempt(Work<T> work) throws InterruptedException {
    free.acquire();
    Session session = null;
    try {
      session = take();
      Browser browser = session.dialect().browser(session);
      browser.begin();
      T result = work.with(browser);
      if (session.isClosed()) {
        return result;
      }
      session.commit();
      idle.push(session);
      session = null;
      return result;
    } catch (SQLException e) {
      throw failure(login.dialect(), e);
    } finally {
      if (session != null) {
        discard(session);
      }
      if (closed) {
        close();
      }
      free.release();
    }
  }

  private Session take() throws SQLException {
    for (Session next = idle.poll(); next != null; next = idle.poll()) {
      if (next.isAlive()) {
        return next;
      }
      discard(next);
    }
    Session session = login.connectToRead(polling.patience().timeout());
    open.add(session);
    return session;
  }

  private void discard(Session session) {
    open.remove(session);
    session.close();
  }
}
