package io.millrace.common.sql.sqlite;

import io.millrace.common.sql.Browser;
import io.millrace.common.sql.Catalog;
import io.millrace.common.sql.Dialect;
import io.millrace.common.sql.Loader;
import io.millrace.common.sql.Names;
import io.millrace.common.sql.Session;
import io.millrace.common.storage.FileRoots;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** SQLite, in a file on the worker. */
public final class SqliteDialect implements Dialect {
  public static final String SCHEME = "jdbc:sqlite:";

  static final Names NAMES = new Names('"', false, name -> true);

  // Some milliseconds of work.
  private static final int STEPS_BETWEEN_LOOKS = 100_000;

  private final Path file;

  public SqliteDialect(String url) {
    String path = url.substring(SCHEME.length());
    // The other forms reach memory, the class path or the network, and properties can load code.
    if (path.isBlank() || path.startsWith(":") || path.startsWith("file:") || path.contains("?")) {
      throw new IllegalArgumentException(
          "expected jdbc:sqlite:FILE, with a plain path and no properties");
    }
    file = FileRoots.check(path);
  }

  @Override
  public Connection connect(Properties login, Duration timeout) throws SQLException {
    try {
      Files.createDirectories(file.getParent());
    } catch (IOException e) {
      throw new SQLException("Cannot create the folder of " + file, e);
    }
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout((int) timeout.toMillis());
    config.enforceForeignKeys(true);
    config.setGetGeneratedKeys(false);
    return config.createConnection(SCHEME + file);
  }

  @Override
  public Connection connectToRead(Properties login, Duration timeout) throws SQLException {
    if (!Files.isRegularFile(file)) {
      throw new SQLException("There is no file " + file);
    }
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout((int) timeout.toMillis());
    config.setReadOnly(true);
    return config.createConnection(SCHEME + file);
  }

  /** The driver's abort does nothing. */
  @Override
  public void watch(Connection connection, BooleanSupplier isBrokenOff) throws SQLException {
    ProgressHandler.setHandler(
        connection,
        STEPS_BETWEEN_LOOKS,
        new ProgressHandler() {
          @Override
          protected int progress() {
            return isBrokenOff.getAsBoolean() ? 1 : 0;
          }
        });
  }

  /** It would go on reading a file that has been replaced, and a new one costs little. */
  @Override
  public boolean isStillGood(Connection connection, Duration timeout) {
    return false;
  }

  /** The driver would bind a decimal as text, which is greater than every number. */
  @Override
  public void bind(PreparedStatement statement, int parameter, @Nullable Object value)
      throws SQLException {
    statement.setObject(
        parameter, value instanceof BigDecimal number ? SqliteTypes.nearest(number) : value);
  }

  @Override
  public Names names() {
    return NAMES;
  }

  @Override
  public Catalog catalog(Session session) {
    return new SqliteCatalog(session);
  }

  @Override
  public Loader loader(Session session) {
    return new SqliteLoader(session);
  }

  @Override
  public Browser browser(Session session) {
    return new SqliteBrowser(session);
  }

  @Override
  public Fault fault(SQLException failure) {
    if (!(failure instanceof SQLiteException refusal)) {
      return Session.BROKEN.equals(failure.getSQLState()) ? Fault.OUTAGE : Fault.SETUP;
    }
    // The low byte of an extended result code is the primary one.
    return switch (SQLiteErrorCode.getErrorCode(failure.getErrorCode() & 0xff)) {
      case SQLITE_CONSTRAINT ->
          refusal.getResultCode() == SQLiteErrorCode.SQLITE_CONSTRAINT_FOREIGNKEY
              ? Fault.REFERENCE
              : Fault.ROW;
      case SQLITE_MISMATCH, SQLITE_TOOBIG -> Fault.ROW;
      case SQLITE_BUSY, SQLITE_LOCKED, SQLITE_FULL, SQLITE_IOERR, SQLITE_NOMEM, SQLITE_PROTOCOL ->
          Fault.OUTAGE;
      // A writer has yet to recover the file after a crash, or the file was replaced.
      case SQLITE_READONLY ->
          switch (refusal.getResultCode()) {
            case SQLITE_READONLY_ROLLBACK, SQLITE_READONLY_RECOVERY, SQLITE_READONLY_DBMOVED ->
                Fault.OUTAGE;
            default -> Fault.SETUP;
          };
      default -> Fault.SETUP;
    };
  }
}
