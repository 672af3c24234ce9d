package io.millrace.common.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;

/** What differs between databases. */
public interface Dialect {
  /** Whose fault a failure is. */
  enum Fault {
    /** Some row is refused for its content. */
    ROW,
    /** It may pass: a lost connection, a lock, a full disk. */
    OUTAGE,
    /** Someone has to change a setting, a privilege or the table. */
    SETUP
  }

  /** Picks the dialect, and throws {@link IllegalArgumentException} for a URL that it refuses. */
  static Dialect forUrl(String url) {
    if (url.startsWith(PostgresDialect.SCHEME)) {
      return new PostgresDialect(url);
    }
    if (url.startsWith(SqliteDialect.SCHEME)) {
      return new SqliteDialect(url);
    }
    throw new IllegalArgumentException(
        "expected jdbc:postgresql://HOST/DATABASE or jdbc:sqlite:FILE");
  }

  /** {@code login} holds JDBC's {@code user} and {@code password}. */
  Connection connect(Properties login, Duration timeout) throws SQLException;

  Optional<Table> describe(Connection connection, TableName name) throws SQLException;

  String columnType(ValueKind kind);

  /** The longest name of a table or column, in bytes. */
  int longestName();

  void write(Connection connection, Insert insert) throws SQLException;

  Fault fault(SQLException failure);
}
