package io.millrace.common.http;

import io.millrace.common.config.SecretSettings;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.storage.FileRoots;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import okhttp3.Dns;
import okhttp3.OkHttpClient;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** The {@code ssl.*} and {@code proxy.url} settings: how an API is reached. */
public final class Network {
  static final LinkLocal GUARD = new LinkLocal(Dns.SYSTEM);

  private static final String PROXY = "proxy.url";
  private static final String SSL = "ssl.";
  private static final int MOST_KEPT = 64;
  // Opening a key store is slow, and a connector's many accounts mostly have the same one.
  private static final Map<List<?>, OkHttpClient> CLIENTS = new ConcurrentHashMap<>();

  private final Optional<HttpProxy> proxy;
  private final Map<String, String> ssl = new HashMap<>();
  private final OkHttpClient identified;

  public Network(Settings settings, Map<String, String> properties) {
    proxy =
        settings.secret(PROXY).map(url -> SettingException.blame(PROXY, () -> new HttpProxy(url)));
    properties.forEach(
        (name, value) -> {
          // A blank setting is not set, but for the one that Kafka turns off in this way.
          if (name.startsWith(SSL)
              && value != null
              && (!value.isBlank() || name.contains("identification"))) {
            ssl.put(name, value);
          }
        });
    identified = client(ssl);
  }

  public static ConfigDef define(ConfigDef definition) {
    return Tls.define(definition, "")
        .define(
            PROXY,
            ConfigDef.Type.PASSWORD,
            null,
            Importance.LOW,
            "An HTTP proxy, as http://host:port or http://user:password@host:port.");
  }

  public List<String> secrets() {
    return Stream.concat(
            proxy.stream().flatMap(given -> given.secrets().stream()),
            SecretSettings.in(ssl).stream())
        .toList();
  }

  /** A client certificate is a credential too, so it is shown only if {@code identify}. */
  OkHttpClient.Builder newClient(boolean identify) {
    Map<String, String> anonymous = new HashMap<>(ssl);
    anonymous
        .keySet()
        .removeIf(name -> name.startsWith(SSL + "keystore.") || name.startsWith(SSL + "key."));
    OkHttpClient.Builder client = (identify ? identified : client(anonymous)).newBuilder();
    proxy.ifPresent(given -> given.configure(client));
    return client;
  }

  private static OkHttpClient client(Map<String, String> ssl) {
    Map<String, Long> fileTimes = new HashMap<>();
    ssl.forEach(
        (name, value) -> {
          if (name.endsWith(".location")) {
            Path file = SettingException.blame(name, () -> FileRoots.check(value.strip()));
            fileTimes.put(name, file.toFile().lastModified());
          }
        });
    if (CLIENTS.size() > MOST_KEPT) {
      CLIENTS.clear();
    }
    return CLIENTS.computeIfAbsent(
        List.of(Map.copyOf(ssl), fileTimes),
        absent ->
            Tls.configure(
                    new OkHttpClient.Builder().dns(GUARD).socketFactory(PromptSockets.FACTORY),
                    ssl,
                    "")
                .build());
  }
}
