package io.millrace.source.webhook;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.http.ServerTls;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;

/** The server's settings. {@code publicUrl} is kept as typed, since senders sign that text. */
record Listening(
    String host,
    int port,
    String path,
    Optional<String> publicUrl,
    Optional<ServerTls> tls,
    int maxBodyBytes,
    Duration readTimeout,
    Duration ackTimeout) {
  static final String PUBLIC_URL = "public.url";
  static final String MAX_BODY = "max.body.bytes";
  static final String READ_TIMEOUT = "read.timeout.ms";
  static final String ACK_TIMEOUT = "ack.timeout.ms";
  static final String TLS_PREFIX = "listener.";

  private static final String HOST = "host";
  private static final String PORT = "port";
  private static final String PATH = "path";
  private static final int LONGEST_WAIT_MS = 300_000;

  static ConfigDef define(ConfigDef definition) {
    return ServerTls.define(definition, TLS_PREFIX)
        .define(
            HOST,
            ConfigDef.Type.STRING,
            "0.0.0.0",
            new ConfigDef.NonEmptyString(),
            Importance.MEDIUM,
            "The address to listen on; by default all of the worker's.")
        .define(
            PORT,
            ConfigDef.Type.INT,
            ConfigDef.NO_DEFAULT_VALUE,
            Range.between(1, 65_535),
            Importance.HIGH,
            "The port to listen on. Each connector needs one of its own.")
        .define(
            PATH,
            ConfigDef.Type.STRING,
            null,
            Importance.MEDIUM,
            "The path that takes webhooks; by default that of public.url, or /.")
        .define(
            PUBLIC_URL,
            ConfigDef.Type.STRING,
            null,
            Importance.HIGH,
            "The address that the sender calls. With credentials, the connector subscribes it.")
        .define(
            MAX_BODY,
            ConfigDef.Type.INT,
            1 << 20,
            Range.between(1, 64 << 20),
            Importance.LOW,
            "The largest body; a larger one is answered with 413.")
        .define(
            READ_TIMEOUT,
            ConfigDef.Type.LONG,
            10_000,
            Range.between(100, LONGEST_WAIT_MS),
            Importance.LOW,
            "How long a body may take to arrive before the answer is 408.")
        .define(
            ACK_TIMEOUT,
            ConfigDef.Type.LONG,
            8_000,
            Range.between(100, LONGEST_WAIT_MS),
            Importance.LOW,
            "How long a request waits for Kafka before the answer is 503.");
  }

  static Listening of(Settings settings, Map<String, String> properties) {
    Optional<HttpUrl> url = settings.parsed(PUBLIC_URL, Listening::url);
    String path =
        settings
            .text(PATH)
            .or(() -> url.map(given -> "/" + String.join("/", given.pathSegments())))
            .orElse("/");
    if (!path.matches("/[^?#]*")) {
      throw new SettingException(PATH, "begins with /, and has no query");
    }
    return new Listening(
        settings.text(HOST).orElseThrow(() -> new SettingException(HOST, "has no value")),
        settings.getInt(PORT),
        withoutLastSlash(path),
        settings.text(PUBLIC_URL),
        ServerTls.of(properties, TLS_PREFIX),
        settings.getInt(MAX_BODY),
        settings.millis(READ_TIMEOUT),
        settings.millis(ACK_TIMEOUT));
  }

  boolean serves(String requested) {
    return path.equals(withoutLastSlash(requested));
  }

  private static String withoutLastSlash(String path) {
    return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
  }

  private static HttpUrl url(String text) {
    HttpUrl url = HttpUrl.parse(text);
    if (url == null || url.fragment() != null || !url.username().isEmpty()) {
      throw new IllegalArgumentException(
          "begins with https:// or http://, and has no user, password or fragment");
    }
    return url;
  }
}
