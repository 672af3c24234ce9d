package io.millrace.common.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Breaks a connection whose work takes too long. A socket's time-out covers only reading: a write
 * to a peer that has gone silent would wait for ever.
 */
final class Watchdog implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
  private static final long LOOK_EVERY_MS = 250;
  private static final long IDLE = Long.MIN_VALUE;

  private final Connection connection;
  private final long limitNanos;
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile long busySince = IDLE;
  private volatile boolean broken;

  Watchdog(Connection connection, Duration limit) {
    this.connection = connection;
    this.limitNanos = limit.toNanos();
  }

  void start() {
    Thread thread = new Thread(this::watch, Thread.currentThread().getName() + "-watchdog");
    thread.setDaemon(true);
    thread.start();
  }

  void busy() {
    busySince = System.nanoTime();
  }

  void idle() {
    busySince = IDLE;
  }

  /** Does not wait: a driver may open another connection to end this one. */
  void breakNow() {
    broken = true;
    ended.countDown();
  }

  boolean hasBroken() {
    return broken;
  }

  @Override
  public void close() {
    ended.countDown();
  }

  private void watch() {
    try {
      while (!ended.await(LOOK_EVERY_MS, TimeUnit.MILLISECONDS)) {
        long since = busySince;
        if (since != IDLE && System.nanoTime() - since > limitNanos) {
          breakNow();
        }
      }
      if (broken) {
        connection.abort(Runnable::run);
      }
    } catch (SQLException e) {
      LOG.debug("Cannot abort the connection: SQLSTATE {}", e.getSQLState());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
