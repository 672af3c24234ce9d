package io.millrace.converter.registry;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.PASSWORD;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import io.millrace.common.config.Choices;
import io.millrace.common.config.SettingException;
import io.millrace.common.http.Tls;
import java.util.ArrayList;
import java.util.List;
import okhttp3.HttpUrl;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;

/** Where the registry is and how to reach it, under the names that Confluent's client uses. */
public final class RegistrySettings {
  static final String PREFIX = "schema.registry.";
  static final String URL = PREFIX + "url";
  static final String BASIC_SOURCE = "basic.auth.credentials.source";
  static final String USER_INFO = "basic.auth.user.info";
  static final String PREFIXED_USER_INFO = PREFIX + USER_INFO;
  static final String BEARER_SOURCE = "bearer.auth.credentials.source";
  static final String TOKEN = "bearer.auth.token";
  static final String ISSUER = "bearer.auth.issuer.endpoint.url";
  static final String CLIENT_ID = "bearer.auth.client.id";
  static final String CLIENT_SECRET = "bearer.auth.client.secret";
  static final String SCOPE = "bearer.auth.scope";
  static final String CLUSTER = "bearer.auth.logical.cluster";
  static final String IDENTITY_POOL = "bearer.auth.identity.pool.id";
  static final String PROXY_HOST = "proxy.host";
  static final String PROXY_PORT = "proxy.port";
  static final String CONNECT_TIMEOUT = "http.connect.timeout.ms";
  static final String READ_TIMEOUT = "http.read.timeout.ms";
  static final String RETRIES = "max.retries";
  static final String FIRST_WAIT = "retries.wait.ms";
  static final String LONGEST_WAIT = "retries.max.wait.ms";

  private RegistrySettings() {}

  public static ConfigDef definition() {
    return Tls.define(
        new ConfigDef()
            .define(
                URL,
                PASSWORD,
                ConfigDef.NO_DEFAULT_VALUE,
                HIGH,
                "The registry's URLs, with commas between them, tried in turn. Each may hold a login.")
            .define(
                BASIC_SOURCE,
                STRING,
                "",
                Choices.suggested("URL", "USER_INFO"),
                MEDIUM,
                "URL or USER_INFO; by default, whichever has credentials.")
            .define(USER_INFO, PASSWORD, "", MEDIUM, "user:password, for basic authentication.")
            .define(PREFIXED_USER_INFO, PASSWORD, "", LOW, "An older name of " + USER_INFO + ".")
            .define(
                BEARER_SOURCE,
                STRING,
                "",
                Choices.suggested("STATIC_TOKEN", "OAUTHBEARER"),
                MEDIUM,
                "STATIC_TOKEN or OAUTHBEARER; by default, whichever is set up.")
            .define(TOKEN, PASSWORD, "", MEDIUM, "A bearer token that does not change.")
            .define(ISSUER, STRING, "", MEDIUM, "The OAuth token endpoint, for client credentials.")
            .define(CLIENT_ID, STRING, "", MEDIUM, "The OAuth client's id.")
            .define(CLIENT_SECRET, PASSWORD, "", MEDIUM, "The OAuth client's secret.")
            .define(SCOPE, STRING, "", LOW, "The OAuth scope to ask for.")
            .define(CLUSTER, STRING, "", LOW, "The registry's cluster id in Confluent Cloud.")
            .define(IDENTITY_POOL, STRING, "", LOW, "The identity pool in Confluent Cloud.")
            .define(PROXY_HOST, STRING, "", LOW, "The host of an HTTP proxy.")
            .define(
                PROXY_PORT, INT, -1, ConfigDef.Range.between(-1, 65_535), LOW, "The proxy's port.")
            .define(
                CONNECT_TIMEOUT, INT, 10_000, atLeast(1), LOW, "The longest wait for a connection.")
            .define(READ_TIMEOUT, INT, 30_000, atLeast(1), LOW, "The longest wait for a reply.")
            .define(
                RETRIES,
                INT,
                3,
                atLeast(0),
                LOW,
                "Retries before the failure goes to Connect, as retriable.")
            .define(
                FIRST_WAIT,
                INT,
                1000,
                atLeast(1),
                LOW,
                "The wait before the first retry; it then doubles.")
            .define(
                LONGEST_WAIT, INT, 20_000, atLeast(1), LOW, "The longest wait between retries."),
        PREFIX);
  }

  static List<HttpUrl> urls(AbstractConfig config) {
    List<HttpUrl> urls = new ArrayList<>();
    for (String text : config.getPassword(URL).value().split(",", -1)) {
      HttpUrl url = HttpUrl.parse(text);
      if (url == null) {
        throw new SettingException(
            URL, "must be an http or https URL, or several with commas between them");
      }
      urls.add(url);
    }
    return List.copyOf(urls);
  }
}
