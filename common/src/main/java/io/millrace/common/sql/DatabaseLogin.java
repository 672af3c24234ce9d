package io.millrace.common.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.secret.Redactor;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** The {@code connection.*} settings. */
public final class DatabaseLogin {
  private static final String URL = "connection.url";
  private static final String USER = "connection.user";
  private static final String PASSWORD = "connection.password";
  private static final Pattern PASSWORD_IN_URL = Pattern.compile("(?i)password=([^&]+)");

  private final Dialect dialect;
  private final Properties login = new Properties();
  private final Redactor redactor;

  public DatabaseLogin(Settings settings) {
    String url = settings.secret(URL).orElseThrow(() -> new SettingException(URL, "is required"));
    dialect = SettingException.blame(URL, () -> Dialect.forUrl(url));
    settings.text(USER).ifPresent(user -> login.put("user", user));
    settings.secret(PASSWORD).ifPresent(password -> login.put("password", password));
    redactor =
        Redactor.of(
            Stream.concat(
                    settings.secret(PASSWORD).stream(),
                    PASSWORD_IN_URL
                        .matcher(url)
                        .results()
                        .map(match -> URLDecoder.decode(match.group(1), UTF_8)))
                .toList());
  }

  public static ConfigDef define(ConfigDef definition) {
    return definition
        .define(
            URL,
            ConfigDef.Type.PASSWORD,
            ConfigDef.NO_DEFAULT_VALUE,
            Importance.HIGH,
            "jdbc:postgresql://HOST/DATABASE or jdbc:sqlite:FILE.")
        .define(USER, ConfigDef.Type.STRING, null, Importance.HIGH, "The database user.")
        .define(PASSWORD, ConfigDef.Type.PASSWORD, null, Importance.HIGH, "The user's password.");
  }

  public Dialect dialect() {
    return dialect;
  }

  public Redactor redactor() {
    return redactor;
  }

  /** A connection whose transactions the caller commits. */
  public Connection connect(Duration timeout) throws SQLException {
    Connection connection = dialect.connect(login, timeout);
    connection.setAutoCommit(false);
    return connection;
  }
}
