package io.millrace.common.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What differs between databases. */
public interface Dialect {

  /** Whose fault a failure is. */
  enum Fault {
    /** Some row is refused for its content. */
    ROW,
    /** Some row collides with another in a unique index. */
    DUPLICATE,
    /** Some row breaks a foreign key. */
    REFERENCE,
    /** It may pass: a lost connection, a lock, a full disk. */
    OUTAGE,
    /** Someone has to change a setting, a privilege or the table. */
    SETUP
  }

  /** The value of a property in the URL, as the driver reads it. */
  default String decoded(String property) {
    return property;
  }

  /** {@code login} holds JDBC's {@code user} and {@code password}. */
  Connection connect(Properties login, Duration timeout) throws SQLException;

  /** A connection for a source. */
  default Connection connectToRead(Properties login, Duration timeout) throws SQLException {
    return connect(login, timeout);
  }

  /** For a driver that cannot abort: has the connection give up its work when it is told to. */
  default void watch(Connection connection, BooleanSupplier isBrokenOff) throws SQLException {}

  /** Whether a connection that has been idle may be used again. */
  default boolean isStillGood(Connection connection, Duration timeout) throws SQLException {
    // With 0, MariaDB's driver would lift the socket's time-out, and its abort waits for the read.
    return connection.isValid((int) Math.max(1, timeout.toSeconds()));
  }

  /** Sets up a transaction, for what cannot be set on the connection. */
  default void begin(Session session, Duration timeout) throws SQLException {}

  default void bind(PreparedStatement statement, int parameter, @Nullable Object value)
      throws SQLException {
    statement.setObject(parameter, value);
  }

  Names names();

  Catalog catalog(Session session);

  Loader loader(Session session);

  Browser browser(Session session);

  /** Whether {@link Browser#openTransactions} has an answer, on a primary server. */
  default boolean listsTransactions() {
    return false;
  }

  Fault fault(SQLException failure);
}
