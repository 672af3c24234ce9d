package io.millrace.testing;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A database that a test prepares and inspects with plain SQL. */
public record Database(String url, String user, String password) {
  public static Database sqlite(Path file) {
    return new Database("jdbc:sqlite:" + file, "", "");
  }

  public int port() {
    return URI.create(url.substring("jdbc:".length())).getPort();
  }

  /** The same database, reached through a proxy on loopback. */
  public Database atPort(int port) {
    return new Database(url.replace(":" + port() + "/", ":" + port + "/"), user, password);
  }

  /** The connection settings of a connector. */
  public Map<String, String> settings() {
    return user.isEmpty()
        ? Map.of("connection.url", url)
        : Map.of("connection.url", url, "connection.user", user, "connection.password", password);
  }

  public Connection connect() throws SQLException {
    // MariaDB's driver serves MySQL too. That makes its own certificate, and MariaDB has none.
    return DriverManager.getConnection(
        url.replaceFirst("^jdbc:mariadb:.*", "$0?sslMode=disable")
            .replaceFirst("^jdbc:mysql:(.*)", "jdbc:mariadb:$1?sslMode=trust"),
        user,
        password);
  }

  public void execute(String... statements) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Each row as its columns' text with {@code |} between them, and NULL for a null. */
  public List<String> rows(String query) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(query)) {
      List<String> rows = new ArrayList<>();
      while (results.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
          row.add(requireNonNullElse(results.getString(i), "NULL"));
        }
        rows.add(row.toString());
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public long count(String from) {
    return Long.parseLong(rows("SELECT count(*) FROM " + from).get(0));
  }
}
