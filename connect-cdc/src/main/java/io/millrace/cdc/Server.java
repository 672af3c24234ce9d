package io.millrace.cdc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.sql.settings.DatabaseLogin;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.Driver;

/**
 * The {@code connection.*} settings, taken apart as Debezium wants them.
 *
 * @param properties the driver's, with {@code user} and {@code password}
 */
record Server(
    boolean isPostgres, String host, int port, String database, Map<String, String> properties) {

  private static final int MYSQL_PORT = 3306;
  private static final Pattern PARTS =
      Pattern.compile("jdbc:(\\w+)://([\\w.-]+|\\[[\\w:.]+])(?::(\\d+))?/([^?]*)(?:\\?(.*))?");

  /** Comes before the login is parsed, which needs SQLite's driver for a URL of that kind. */
  static void checkKind(Settings settings) {
    if (!settings
        .secret(DatabaseLogin.URL)
        .orElse("")
        .matches("(?s)jdbc:(postgresql|mysql|mariadb):.*")) {
      throw new SettingException(
          DatabaseLogin.URL,
          "expected jdbc:postgresql://HOST/DATABASE, or the same with mysql or mariadb");
    }
  }

  /** Takes settings that {@link DatabaseLogin} has accepted. */
  static Server of(Settings settings) {
    String url = settings.secret(DatabaseLogin.URL).orElseThrow();
    Matcher parts = PARTS.matcher(url);
    if (!parts.matches()) {
      throw new SettingException(
          DatabaseLogin.URL, "must name one host, since a log is one server's own");
    }
    Map<String, String> properties = new HashMap<>(Map.of("password", ""));
    settings.text(DatabaseLogin.USER).ifPresent(user -> properties.put("user", user));
    settings.secret(DatabaseLogin.PASSWORD).ifPresent(word -> properties.put("password", word));
    return parts.group(1).equals("postgresql")
        ? postgres(url, properties)
        : mySql(parts, properties);
  }

  private static Server postgres(String url, Map<String, String> properties) {
    Properties parsed = requireNonNull(Driver.parseURL(url, null));
    parsed.stringPropertyNames().stream()
        .filter(name -> url.matches(".*[?&]" + name + "(=.*|&.*)?"))
        .forEach(name -> properties.put(name, parsed.getProperty(name)));
    String database = parsed.getProperty("PGDBNAME", "");
    if (database.isEmpty() || database.matches(".*[%+?/].*")) {
      throw new SettingException(
          DatabaseLogin.URL, "must name a database, and one without %, +, ? or /");
    }
    return new Server(
        true,
        parsed.getProperty("PGHOST"),
        Integer.parseInt(parsed.getProperty("PGPORT")),
        database,
        properties);
  }

  private static Server mySql(Matcher url, Map<String, String> properties) {
    for (String property : requireNonNullElse(url.group(5), "").split("&", -1)) {
      String[] pair = property.split("=", 2);
      if (pair[0].matches("serverSslCert|serverRsaPublicKeyFile")) {
        throw new SettingException(
            DatabaseLogin.URL,
            "the reader of the binary log cannot use " + pair[0] + "; give it a trustStore");
      }
      if (pair.length == 2) {
        properties.put(pair[0], pair[1]);
      }
    }
    int port = url.group(3) == null ? MYSQL_PORT : Integer.parseInt(url.group(3));
    return new Server(false, url.group(2), port, url.group(4), properties);
  }

  /** Where the server is, and who logs in. */
  Map<String, String> debezium() {
    return Map.of(
        "database.hostname", host,
        "database.port", Integer.toString(port),
        "database.user", properties.getOrDefault("user", ""),
        "database.password", properties.getOrDefault("password", ""));
  }

  @Override
  public String toString() {
    return host + ":" + port + "/" + database;
  }
}
