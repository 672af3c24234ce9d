package io.millrace.common.http;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.apache.kafka.common.config.ConfigDef;

/**
 * Kafka's {@code ssl.*} settings for an HTTP server. One that has a truststore takes only clients
 * with a certificate. An empty list is no limit.
 */
public record ServerTls(
    SSLContext context, boolean checksClients, List<String> protocols, List<String> ciphers) {
  /** Adds those of the settings that a server can honour. */
  public static ConfigDef define(ConfigDef definition, String prefix) {
    return TlsStores.define(definition, prefix, name -> !name.contains("identification"));
  }

  /** Reads the settings as {@link Tls#configure} does; empty where there are none. */
  public static Optional<ServerTls> of(Map<String, ?> settings, String prefix) {
    return TlsStores.read(
        settings,
        prefix,
        stores -> {
          if (!stores.hasKey()) {
            throw new IllegalArgumentException("a server needs a keystore");
          }
          return new ServerTls(
              stores.context(), stores.hasOwnTrust(), stores.protocols(), stores.ciphers());
        });
  }
}
