package io.millrace.common.sql.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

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

  // Prefixes of SQLSTATE codes. 21 is one key twice in a statement, in spellings that only the
  // database knows to be equal; splitting the batch resolves it.
  private static final List<String> ROW_STATES =
      List.of("21", "22", "23", "44", "54000", "54001", "P0");
  private static final List<String> OUTAGE_STATES =
      List.of("08", "25006", "25P03", "25P04", "40", "53", "55006", "55P03", "57", "58");

  // The time-outs free the locks of a session that its client has lost. The driver would give the
  // session the worker's zone. Rows are found by their key, so that compiling a plan never pays.
  private static final String BEGIN =
      """
      SET LOCAL statement_timeout = LIMIT; SET LOCAL idle_in_transaction_session_timeout = LIMIT;
      SET LOCAL TimeZone = 'UTC'; SET LOCAL jit = off; SET CONSTRAINTS ALL IMMEDIATE""";

  private final String url;

  public PostgresDialect(String url) {
    boolean wellFormed = URL.matcher(url).matches();
    if (wellFormed) {
      PROPERTIES.check(url, this::decoded);
    }
    if (!wellFormed || Driver.parseURL(url, null) == null) {
      throw new IllegalArgumentException(
          "expected jdbc:postgresql://HOST[:PORT]/DATABASE; the user and password have settings of their own");
    }
    this.url = url;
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
    properties.put("connectTimeout", seconds);
    properties.put("socketTimeout", seconds);
    properties.put("tcpKeepAlive", "true");
    properties.put("prepareThreshold", "0");
    properties.putAll(login);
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
    String state = requireNonNullElse(failure.getSQLState(), "");
    if (state.equals("54000") && isOutOfTransactionIds(failure)) {
      return Fault.OUTAGE;
    }
    if (ROW_STATES.stream().anyMatch(state::startsWith)) {
      return switch (state) {
        case "23505" -> Fault.DUPLICATE;
        case "23503", "23001" -> Fault.REFERENCE;
        // A sequence has run out, which is no row's fault.
        case "2200H" -> Fault.SETUP;
        default -> Fault.ROW;
      };
    }
    // 08004 is a server that wants a password, or TLS, and got none.
    return OUTAGE_STATES.stream().anyMatch(state::startsWith) && !state.equals("08004")
        ? Fault.OUTAGE
        : Fault.SETUP;
  }

  // A server that needs a vacuum refuses all writes, with the code of a row that is too large.
  private static boolean isOutOfTransactionIds(SQLException failure) {
    ServerErrorMessage error =
        failure instanceof PSQLException refusal ? refusal.getServerErrorMessage() : null;
    return error != null && String.valueOf(error.getRoutine()).startsWith("GetNew");
  }
}
