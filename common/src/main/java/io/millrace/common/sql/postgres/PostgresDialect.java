package io.millrace.common.sql.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.common.sql.Browser;
import io.millrace.common.sql.Catalog;
import io.millrace.common.sql.Dialect;
import io.millrace.common.sql.Loader;
import io.millrace.common.sql.Names;
import io.millrace.common.sql.Session;
import io.millrace.common.sql.UrlProperties;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** PostgreSQL 12 and later. Nothing outlives a transaction, so a pooler may stand in between. */
public final class PostgresDialect implements Dialect {
  public static final String SCHEME = "jdbc:postgresql:";

  private static final UrlProperties PROPERTIES =
      new UrlProperties(
          """
          user password ApplicationName currentSchema options ssl sslmode sslpassword sslNegotiation
          channelBinding gssEncMode targetServerType loadBalanceHosts hostRecheckSeconds connectTimeout
          loginTimeout socketTimeout tcpKeepAlive prepareThreshold reWriteBatchedInserts stringtype
          logServerErrorDetail
          """,
          "sslcert sslkey sslrootcert");
  // Checked first: the driver logs a URL that it cannot parse, with its password.
  private static final Pattern URL =
      Pattern.compile("jdbc:postgresql://[\\w.:,\\[\\]-]+/[^/?@]*(\\?([^%]|%\\p{XDigit}{2})*+)?");

  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");
  static final Names NAMES =
      new Names(
          '"', true, name -> name.getBytes(UTF_8).length <= 63 && !SYSTEM_COLUMNS.contains(name));

  // The time-outs free the locks of a session that its client has lost. The driver would give the
  // session the worker's zone. Rows are found by their key, so that compiling a plan never pays.
  private static final String BEGIN =
      """
      SET LOCAL statement_timeout = LIMIT; SET LOCAL idle_in_transaction_session_timeout = LIMIT;
      SET LOCAL TimeZone = 'UTC'; SET LOCAL jit = off; SET CONSTRAINTS ALL IMMEDIATE""";

  private static final Pattern PASSWORD = Pattern.compile("(?<=[?&])((?:ssl)?password)=([^&]*)");

  private final String url;
  // These leave the URL, which the driver logs.
  private final Properties passwords = new Properties();

  public PostgresDialect(String url) {
    boolean wellFormed = URL.matcher(url).matches();
    if (wellFormed) {
      PROPERTIES.check(url, this::decoded);
    }
    this.url = PASSWORD.matcher(url).replaceAll("");
    if (!wellFormed || Driver.parseURL(this.url, null) == null) {
      throw new IllegalArgumentException(
          "expected jdbc:postgresql://HOST[:PORT]/DATABASE; the user and password have settings of their own");
    }
    PASSWORD
        .matcher(url)
        .results()
        .forEach(pair -> passwords.put(pair.group(1), decoded(pair.group(2))));
  }

  @Override
  public String decoded(String property) {
    return URLDecoder.decode(property, UTF_8);
  }

  @Override
  public Connection connect(Properties login, Duration timeout) throws SQLException {
    String seconds = Long.toString(timeout.toSeconds() + 1);
    Properties properties = new Properties();
    // Without any password the driver would look in the worker's own .pgpass.
    properties.put("password", "");
    properties.put("ApplicationName", "Millrace");
    // Of several hosts the driver would take the first, which after a failover is read-only.
    properties.put("targetServerType", "preferPrimary");
    properties.put("connectTimeout", seconds);
    properties.put("socketTimeout", seconds);
    properties.put("tcpKeepAlive", "true");
    properties.put("prepareThreshold", "0");
    properties.putAll(login);
    properties.putAll(passwords);
    // DriverManager would not find a driver in a plugin's class loader.
    return requireNonNull(new Driver().connect(url, properties));
  }

  @Override
  public Connection connectToRead(Properties login, Duration timeout) throws SQLException {
    Properties bounded = new Properties();
    bounded.putAll(login);
    bounded.put("maxResultBuffer", Integer.toString(Browser.LARGEST_FETCH_BYTES));
    // The driver would never notice that a column may now hold null.
    bounded.put("databaseMetadataCacheFields", "0");
    bounded.put("targetServerType", "any");
    return connect(bounded, timeout);
  }

  @Override
  public void begin(Session session, Duration timeout) throws SQLException {
    session.execute(BEGIN.replace("LIMIT", Long.toString(timeout.toMillis())));
  }

  /** Values go as text without a type, which the server reads as that of their column. */
  @Override
  public void bind(PreparedStatement statement, int parameter, @Nullable Object value)
      throws SQLException {
    statement.setObject(
        parameter, value == null ? null : PostgresTypes.literal(value), Types.OTHER);
  }

  @Override
  public Names names() {
    return NAMES;
  }

  @Override
  public Catalog catalog(Session session) {
    return new PostgresCatalog(session);
  }

  @Override
  public Loader loader(Session session) {
    return new PostgresLoader(session);
  }

  @Override
  public Browser browser(Session session) {
    return new PostgresBrowser(session);
  }

  @Override
  public boolean listsTransactions() {
    return true;
  }

  @Override
  public Fault fault(SQLException failure) {
    return PostgresFaults.of(failure);
  }
}
