package io.millrace.common.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.millrace.common.storage.FileRoots;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** PostgreSQL 12 and later. */
final class PostgresDialect implements Dialect {
  static final String SCHEME = "jdbc:postgresql:";

  // With these, whoever posts a config could load a class or write a file on the worker.
  private static final Pattern UNSAFE_PROPERTY =
      Pattern.compile(
          "(?i)socketFactory.*|sslfactory.*|sslhostnameverifier|sslpasswordcallback|authenticationPluginClassName|xmlFactoryFactory|loggerFile|datatype\\..*|service");
  private static final Set<String> FILE_PROPERTIES = Set.of("sslcert", "sslkey", "sslrootcert");
  // Checked first: the driver logs a URL that it cannot parse, with its password.
  private static final Pattern URL =
      Pattern.compile("jdbc:postgresql://[^/?@]+/[^/?@]*(\\?([^%]|%\\p{XDigit}{2})*+)?");

  // Prefixes of SQLSTATE codes. 21 is one key twice in a statement, in spellings that only the
  // database knows to be equal; splitting the batch resolves it.
  private static final List<String> ROW_STATES = List.of("21", "22", "23", "44", "54000", "P0001");
  private static final List<String> OUTAGE_STATES =
      List.of("08", "25006", "25P03", "40", "53", "55", "57", "58");

  private final String url;

  PostgresDialect(String url) {
    Properties properties = URL.matcher(url).matches() ? Driver.parseURL(url, null) : null;
    if (properties == null) {
      throw new IllegalArgumentException(
          "expected jdbc:postgresql://HOST[:PORT]/DATABASE; the user and password have settings of their own");
    }
    for (String name : properties.stringPropertyNames()) {
      if (UNSAFE_PROPERTY.matcher(name).matches()) {
        throw new IllegalArgumentException(
            "the property " + name + " is refused, as it loads classes or files on the worker");
      }
      if (FILE_PROPERTIES.contains(name)) {
        FileRoots.check(properties.getProperty(name));
      }
    }
    this.url = url;
  }

  @Override
  public Connection connect(Properties login, Duration timeout) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(login);
    String seconds = Long.toString(Math.max(1, timeout.toSeconds()));
    properties.putAll(
        Map.of(
            "ApplicationName",
            "Millrace",
            "connectTimeout",
            seconds,
            "socketTimeout",
            seconds,
            "tcpKeepAlive",
            "true"));
    // DriverManager would not find a driver in a plugin's class loader.
    return requireNonNull(new Driver().connect(url, properties));
  }

  @Override
  public Optional<Table> describe(Connection connection, TableName name) throws SQLException {
    Optional<Table> exact = PostgresCatalog.describe(connection, name);
    // A table that was created without quotes has its name in lower case.
    TableName folded =
        new TableName(
            name.schema() == null ? null : name.schema().toLowerCase(Locale.ROOT),
            name.name().toLowerCase(Locale.ROOT));
    return exact.isPresent() || folded.equals(name)
        ? exact
        : PostgresCatalog.describe(connection, folded);
  }

  @Override
  public String columnType(ValueKind kind) {
    return PostgresTypes.nameFor(kind);
  }

  @Override
  public int longestName() {
    return 63;
  }

  /** One statement for all rows, with one array parameter for each column. */
  @Override
  public void write(Connection connection, Insert insert) throws SQLException {
    String source =
        insert
            .targets()
            .map(column -> "unnest(?::text[])::" + column.type())
            .collect(joining(", ", "OVERRIDING SYSTEM VALUE SELECT ", ""));
    try (PreparedStatement statement = connection.prepareStatement(Sql.insert(insert, source))) {
      int parameter = 1;
      for (int column : insert.columns()) {
        @Nullable String[] values = new String[insert.rows().size()];
        for (int row = 0; row < values.length; row++) {
          values[row] = (String) insert.rows().get(row).get(column);
        }
        statement.setObject(parameter++, values);
      }
      statement.executeUpdate();
    }
  }

  @Override
  public Fault fault(SQLException failure) {
    String state = requireNonNullElse(failure.getSQLState(), "");
    if (ROW_STATES.stream().anyMatch(state::startsWith)) {
      return Fault.ROW;
    }
    // 08004 is a server that wants a password, or TLS, and got none.
    return OUTAGE_STATES.stream().anyMatch(state::startsWith) && !state.equals("08004")
        ? Fault.OUTAGE
        : Fault.SETUP;
  }
}
