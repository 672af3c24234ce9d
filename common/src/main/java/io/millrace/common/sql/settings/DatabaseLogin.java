package io.millrace.common.sql.settings;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.secret.Redactor;
import io.millrace.common.sql.Dialect;
import io.millrace.common.sql.Session;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** The {@code connection.*} settings. */
public final class DatabaseLogin {

  public static final String URL = "connection.url";
  public static final String USER = "connection.user";
  public static final String PASSWORD = "connection.password";
  private static final Pattern PASSWORD_IN_URL = Pattern.compile("(?i)password=([^&]+)");

  private final Dialect dialect;
  private final Properties login = new Properties();
  private final Redactor redactor;

  public DatabaseLogin(Settings settings) {
    String url = settings.secret(URL).orElseThrow(() -> new SettingException(URL, "is required"));
    dialect = SettingException.blame(URL, () -> Dialects.forUrl(url));
    settings.text(USER).ifPresent(user -> login.put("user", user));
    settings.secret(PASSWORD).ifPresent(password -> login.put("password", password));
    List<String> secrets = new ArrayList<>(settings.secret(PASSWORD).stream().toList());
    for (Matcher match = PASSWORD_IN_URL.matcher(url); match.find(); ) {
      secrets.addAll(List.of(match.group(1), dialect.decoded(match.group(1))));
    }
    redactor = Redactor.of(secrets);
  }

  public static ConfigDef define(ConfigDef definition) {
    return definition
        .define(
            URL,
            ConfigDef.Type.PASSWORD,
            ConfigDef.NO_DEFAULT_VALUE,
            Importance.HIGH,
            Dialects.URL_FORMS + ".")
        .define(USER, ConfigDef.Type.STRING, null, Importance.HIGH, "The database user.")
        .define(PASSWORD, ConfigDef.Type.PASSWORD, null, Importance.HIGH, "The user's password.");
  }

  public Dialect dialect() {
    return dialect;
  }

  public Redactor redactor() {
    return redactor;
  }

  public Session connect(Duration timeout) throws SQLException {
    return Session.on(dialect, dialect.connect(login, timeout), timeout);
  }

  public Session connectToRead(Duration timeout) throws SQLException {
    return Session.on(dialect, dialect.connectToRead(login, timeout), timeout);
  }
}
