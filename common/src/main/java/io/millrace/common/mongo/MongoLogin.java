package io.millrace.common.mongo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoConfigurationException;
import com.mongodb.MongoNamespace;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.secret.Redactor;
import io.millrace.common.task.Outage;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** The {@code connection.*} settings for MongoDB. */
public final class MongoLogin {
  private static final String URL = "connection.url";
  private static final String USER = "connection.user";
  private static final String PASSWORD = "connection.password";
  private static final String FORM = "mongodb://HOST/DATABASE or mongodb+srv://HOST/DATABASE";
  // A host without a percent sign cannot be the path of a local socket.
  private static final Pattern PARTS =
      Pattern.compile(
          "(?<scheme>mongodb(?:\\+srv)?://)(?:(?<user>[^:@/]+):(?<password>[^:@/]*)@)?(?<rest>[\\w.:,\\[\\]-]+/(?<database>[\\w-]+)(?:\\?(?<options>.*))?)");
  // The others log in with the worker's own cloud or Kerberos identity.
  private static final Pattern OTHER_MECHANISM =
      Pattern.compile("(?i)authMechanism(?!=(SCRAM-SHA-1|SCRAM-SHA-256|PLAIN)([&;]|$))");
  private static final Pattern SECRET_OPTION = Pattern.compile("(?i)password=([^&;]+)");

  // The driver only logs an option that it does not know, such as the shell's tlsCAFile. It also
  // ignores the time-outs of sockets, queues and writes, as timeout.ms covers them all.
  private static final List<String> OPTIONS =
      List.of(
          """
          appName authMechanism authSource compressors connectTimeoutMS directConnection
          enableOverloadRetargeting heartbeatFrequencyMS journal loadBalanced localThresholdMS
          maxAdaptiveRetries maxConnecting maxIdleTimeMS maxLifeTimeMS maxPoolSize
          maxStalenessSeconds minPoolSize proxyHost proxyPassword proxyPort proxyUsername
          readPreference readPreferenceTags replicaSet retryReads retryWrites
          serverMonitoringMode serverSelectionTimeoutMS srvAllowedHostsSuffix srvMaxHosts
          srvServiceName ssl tls tlsAllowInvalidHostnames tlsInsecure w zlibCompressionLevel"""
              .split("\\s"));

  private final String url;
  private final String database;
  private final Redactor redactor;

  public MongoLogin(Settings settings) {
    Matcher parts = PARTS.matcher(settings.secret(URL).orElse(""));
    if (!parts.matches()) {
      throw new SettingException(URL, "expected " + FORM);
    }
    String options = decoded(requireNonNullElse(parts.group("options"), ""));
    if (OTHER_MECHANISM.matcher(options).find()) {
      throw new SettingException(
          URL, "the only mechanisms allowed are SCRAM-SHA-1, SCRAM-SHA-256 and PLAIN");
    }
    checkNames(requireNonNullElse(parts.group("options"), ""));
    String user =
        settings.text(USER).orElseGet(() -> decoded(requireNonNullElse(parts.group("user"), "")));
    String password =
        settings
            .secret(PASSWORD)
            .orElseGet(() -> decoded(requireNonNullElse(parts.group("password"), "")));
    String login = user.isEmpty() ? "" : encoded(user) + ":" + encoded(password) + "@";
    url = parts.group("scheme") + login + parts.group("rest");
    database = parts.group("database");
    redactor =
        Redactor.of(
            Stream.concat(
                    Stream.of(password),
                    SECRET_OPTION.matcher(options).results().map(match -> match.group(1)))
                .toList());
    try {
      MongoNamespace.checkDatabaseNameValidity(database);
      // Parsed as a plain address, because the driver looks up the other kind at once.
      WriteConcern concern =
          new ConnectionString(
                  url.replaceFirst("\\+srv", "").replaceAll("(?i)srv\\w+=[^&;]*[&;]?", ""))
              .getWriteConcern();
      if (concern != null && !concern.isAcknowledged()) {
        throw new IllegalArgumentException("w=0 would lose records unnoticed");
      }
    } catch (IllegalArgumentException e) {
      throw new SettingException(URL, redactor.describe(e));
    }
  }

  public static ConfigDef define(ConfigDef definition) {
    return definition
        .define(
            URL, ConfigDef.Type.PASSWORD, ConfigDef.NO_DEFAULT_VALUE, Importance.HIGH, FORM + ".")
        .define(USER, ConfigDef.Type.STRING, null, Importance.HIGH, "The MongoDB user.")
        .define(PASSWORD, ConfigDef.Type.PASSWORD, null, Importance.HIGH, "The user's password.");
  }

  public Redactor redactor() {
    return redactor;
  }

  /** Unless the URL says otherwise, a write counts once a failover can no longer undo it. */
  public MongoClient connect(Duration timeout) {
    try {
      ConnectionString address = new ConnectionString(url);
      // The driver would let journal=true alone replace the whole concern.
      WriteConcern concern = requireNonNullElse(address.getWriteConcern(), WriteConcern.MAJORITY);
      return MongoClients.create(
          MongoClientSettings.builder()
              .applicationName("Millrace")
              .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
              .applyConnectionString(address)
              .writeConcern(concern.getWObject() == null ? concern.withW("majority") : concern)
              .build());
    } catch (MongoConfigurationException e) {
      throw new Outage("Cannot look up MongoDB's address", e);
    }
  }

  public String databaseName() {
    return database;
  }

  public MongoDatabase database(MongoClient client) {
    return client.getDatabase(database);
  }

  private static void checkNames(String options) {
    for (String option : options.split("[&;]", -1)) {
      String name = option.split("=", 2)[0];
      if (!name.isEmpty() && OPTIONS.stream().noneMatch(name::equalsIgnoreCase)) {
        // It may be the rest of a password that has an ampersand.
        String what = SECRET_OPTION.matcher(options).find() ? "an option" : "the option " + name;
        throw new SettingException(
            URL, what + " is refused; allowed are " + String.join(", ", OPTIONS));
      }
    }
  }

  // To the driver a plus sign is itself, not a space.
  private static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  private static String decoded(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new SettingException(URL, "a percent sign must be written as %25");
    }
  }
}
