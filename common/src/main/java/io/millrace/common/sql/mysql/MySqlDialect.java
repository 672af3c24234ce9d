package io.millrace.common.sql.mysql;

import static java.util.Objects.requireNonNull;

import io.millrace.common.sql.Browser;
import io.millrace.common.sql.Catalog;
import io.millrace.common.sql.Dialect;
import io.millrace.common.sql.Loader;
import io.millrace.common.sql.Names;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.UrlProperties;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;

/** MySQL 8 and MariaDB 10.5, and later; both through MariaDB's driver. */
public final class MySqlDialect implements Dialect {
  public static final List<String> SCHEMES = List.of("jdbc:mariadb:", "jdbc:mysql:");
  static final Names NAMES =
      new Names(
          '`',
          false,
          name ->
              name.length() <= 64
                  && name.equals(name.stripTrailing())
                  && name.codePoints().allMatch(Character::isBmpCodePoint));

  private static final UrlProperties PROPERTIES =
      new UrlProperties(
          """
          user password sslMode enabledSslProtocolSuites enabledSslCipherSuites keyStorePassword keyPassword
          keyStoreType trustStorePassword trustStoreType allowPublicKeyRetrieval connectTimeout
          socketTimeout tcpKeepAlive useCompression connectionAttributes
          """,
          "serverSslCert keyStore trustStore serverRsaPublicKeyFile");
  // The driver's longer form of a host has properties of its own.
  private static final Pattern URL =
      Pattern.compile("jdbc:\\w+:(//[\\w.:,\\[\\]-]+/[^/?@]+(\\?.*)?)");

  // Strictness refuses what would be cut. The time-out frees the locks of a session that its client
  // has lost.
  private static final String SETUP =
      "SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ZERO_DATE,NO_ZERO_IN_DATE,ERROR_FOR_DIVISION_BY_ZERO,"
          + "NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION', time_zone = '+00:00', wait_timeout = ";

  private final String url;
  private final boolean choosesTls;

  public MySqlDialect(String given) {
    Matcher parts = URL.matcher(given);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "expected jdbc:mysql://HOST[:PORT]/DATABASE, or the same with mariadb; the user and password have settings of their own");
    }
    choosesTls = PROPERTIES.check(given, UnaryOperator.identity()).contains("sslMode");
    url = SCHEMES.get(0) + parts.group(1);
    try {
      Configuration.parse(url);
    } catch (SQLException e) {
      // Its message may quote the URL.
      throw new IllegalArgumentException("a port or the value of a property is not valid");
    }
  }

  @Override
  public Connection connect(Properties login, Duration timeout) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(login);
    properties.put("connectTimeout", Long.toString(timeout.toMillis()));
    properties.put("socketTimeout", Long.toString(timeout.toMillis()));
    // A server could otherwise ask for any file of the worker, or send the login elsewhere.
    properties.put("allowLocalInfile", "false");
    properties.put("permitRedirect", "false");
    properties.put("initSql", SETUP + (2 * timeout.toSeconds() + 2));
    try (Connection scout = connectPreferringTls(properties);
        Statement statement = scout.createStatement();
        ResultSet server =
            statement.executeQuery(
                "SELECT @@max_allowed_packet, @@log_bin AND @@binlog_format = 'STATEMENT'")) {
      server.next();
      // The server would hang up on a larger row, which looks like an outage that never ends.
      properties.put("maxAllowedPacket", server.getString(1));
      // Gap locks would make tasks deadlock, but logging by statement needs them.
      if (!server.getBoolean(2)) {
        properties.put("transactionIsolation", "READ-COMMITTED");
      }
    }
    return open(properties);
  }

  @Override
  public Names names() {
    return NAMES;
  }

  @Override
  public Catalog catalog(Session session) {
    return new MySqlCatalog(session);
  }

  @Override
  public Loader loader(Session session) {
    return new MySqlLoader(session);
  }

  @Override
  public Browser browser(Session session) {
    return new MySqlBrowser(session);
  }

  @Override
  public Fault fault(SQLException failure) {
    return MySqlFaults.of(failure);
  }

  /** As MySQL's own clients do; without TLS its default login needs the server's public key. */
  private Connection connectPreferringTls(Properties properties) throws SQLException {
    if (choosesTls) {
      return open(properties);
    }
    try {
      properties.put("sslMode", "trust");
      return open(properties);
    } catch (SQLException e) {
      if (!String.valueOf(e.getMessage()).contains(MySqlFaults.NO_TLS)) {
        throw e;
      }
      properties.put("sslMode", "disable");
      return open(properties);
    }
  }

  private Connection open(Properties properties) throws SQLException {
    Properties copy = new Properties();
    copy.putAll(properties);
    return requireNonNull(new Driver().connect(url, copy));
  }
}
