package io.millrace.common.sql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.millrace.common.storage.FileRoots;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** SQLite, in a file on the worker. */
final class SqliteDialect implements Dialect {
  static final String SCHEME = "jdbc:sqlite:";

  private static final String COLUMNS =
      "SELECT name, type, hidden, pk FROM pragma_table_xinfo(?, ?)";

  private final Path file;

  SqliteDialect(String url) {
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
  public Optional<Table> describe(Connection connection, TableName name) throws SQLException {
    List<Column> columns = new ArrayList<>();
    SortedMap<Integer, String> key = new TreeMap<>();
    try (PreparedStatement query = connection.prepareStatement(COLUMNS)) {
      query.setString(1, name.name());
      query.setString(2, requireNonNullElse(name.schema(), "main"));
      try (ResultSet row = query.executeQuery()) {
        while (row.next()) {
          columns.add(
              new Column(
                  row.getString(1),
                  row.getString(2),
                  SqliteTypes.mapping(row.getString(2)),
                  row.getInt(3) != 0));
          if (row.getInt(4) > 0) {
            key.put(row.getInt(4), row.getString(1));
          }
        }
      }
    }
    return columns.isEmpty()
        ? Optional.empty()
        : Optional.of(new Table(name, columns, List.copyOf(key.values())));
  }

  @Override
  public String columnType(ValueKind kind) {
    return SqliteTypes.nameFor(kind);
  }

  @Override
  public int longestName() {
    return Integer.MAX_VALUE;
  }

  @Override
  public void write(Connection connection, Insert insert) throws SQLException {
    String source = insert.targets().map(column -> "?").collect(joining(", ", "VALUES (", ")"));
    try (PreparedStatement statement = connection.prepareStatement(Sql.insert(insert, source))) {
      for (List<?> row : insert.rows()) {
        int parameter = 1;
        for (int column : insert.columns()) {
          statement.setObject(parameter++, row.get(column));
        }
        statement.addBatch();
      }
      statement.executeBatch();
    }
  }

  @Override
  public Fault fault(SQLException failure) {
    // The low byte of an extended result code is the primary one.
    return switch (SQLiteErrorCode.getErrorCode(failure.getErrorCode() & 0xff)) {
      case SQLITE_CONSTRAINT, SQLITE_MISMATCH, SQLITE_TOOBIG -> Fault.ROW;
      case SQLITE_BUSY, SQLITE_LOCKED, SQLITE_FULL, SQLITE_IOERR, SQLITE_NOMEM -> Fault.OUTAGE;
      default -> Fault.SETUP;
    };
  }
}
