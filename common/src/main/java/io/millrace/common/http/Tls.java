package io.millrace.common.http;

import io.millrace.common.storage.FileRoots;
import java.util.List;
import java.util.Map;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/** Applies Kafka's {@code ssl.*} settings to an HTTP client. */
public final class Tls {
  private Tls() {}

  /** Adds the settings to a definition, each with {@code prefix} before its {@code ssl.}. */
  public static ConfigDef define(ConfigDef definition, String prefix) {
    return TlsStores.define(definition, prefix, name -> true);
  }

  /**
   * Reads the settings that begin with {@code prefix + "ssl."}, as the user gave them. With none,
   * the client stays as it is and trusts what the JVM trusts. A store in a file must lie under the
   * {@link FileRoots}.
   *
   * @throws ConfigException if a store cannot be read; it quotes no secret
   */
  public static OkHttpClient.Builder configure(
      OkHttpClient.Builder client, Map<String, ?> settings, String prefix) {
    return TlsStores.read(settings, prefix, stores -> apply(stores, client)).orElse(client);
  }

  private static OkHttpClient.Builder apply(TlsStores stores, OkHttpClient.Builder client) {
    ConnectionSpec.Builder spec = new ConnectionSpec.Builder(ConnectionSpec.MODERN_TLS);
    if (!stores.protocols().isEmpty()) {
      spec.tlsVersions(stores.protocols().toArray(String[]::new));
    }
    if (!stores.ciphers().isEmpty()) {
      spec.cipherSuites(stores.ciphers().toArray(String[]::new));
    }
    if (!stores.checksHostName()) {
      client.hostnameVerifier((host, session) -> true);
    }
    return client
        .sslSocketFactory(stores.context().getSocketFactory(), stores.trust())
        .connectionSpecs(List.of(spec.build(), ConnectionSpec.CLEARTEXT));
  }
}
