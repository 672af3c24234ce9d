package io.millrace.common.http;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.config.SecretSettings;
import io.millrace.common.config.SettingException;
import io.millrace.common.secret.Redactor;
import io.millrace.common.storage.FileRoots;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.auth.SslEngineFactory;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/** The key store and the trust store that Kafka's {@code ssl.*} settings name, opened. */
record TlsStores(
    AbstractConfig config,
    SSLContext context,
    X509TrustManager trust,
    boolean hasKey,
    boolean hasOwnTrust) {
  // These name classes or providers to load, which an HTTP client or server cannot honour.
  private static final Set<String> UNSUPPORTED =
      Set.of(
          SslConfigs.SSL_ENGINE_FACTORY_CLASS_CONFIG,
          SslConfigs.SSL_PROVIDER_CONFIG,
          SslConfigs.SSL_SECURE_RANDOM_IMPLEMENTATION_CONFIG);

  /** Adds the {@code wanted} settings, each with {@code prefix} before its {@code ssl.}. */
  static ConfigDef define(ConfigDef definition, String prefix, Predicate<String> wanted) {
    for (ConfigDef.ConfigKey key : kafkas().configKeys().values()) {
      if (!UNSUPPORTED.contains(key.name) && wanted.test(key.name)) {
        definition.define(
            prefix + key.name, key.type, key.defaultValue, key.importance, key.documentation);
      }
    }
    return definition;
  }

  /**
   * Reads the settings that begin with {@code prefix + "ssl."}, as the user gave them; empty where
   * there are none. What goes wrong, also in {@code use}, is a {@link SettingException} that quotes
   * no secret.
   */
  static <T> Optional<T> read(Map<String, ?> settings, String prefix, Function<TlsStores, T> use) {
    Map<String, Object> given = new HashMap<>();
    settings.forEach(
        (name, value) -> {
          if (name.startsWith(prefix + "ssl.") && value != null) {
            check(name, name.substring(prefix.length()), value);
            given.put(name.substring(prefix.length()), value);
          }
        });
    if (given.isEmpty()) {
      return Optional.empty();
    }
    AbstractConfig config = new AbstractConfig(kafkas(), given, false);
    try (SslEngineFactory stores = new DefaultSslEngineFactory()) {
      stores.configure(config.values());
      X509TrustManager trust = trust(stores, config);
      return Optional.of(
          use.apply(
              new TlsStores(
                  config,
                  context(stores, trust, config),
                  trust,
                  stores.keystore() != null,
                  stores.truststore() != null)));
    } catch (GeneralSecurityException | IOException | KafkaException | IllegalArgumentException e) {
      throw new SettingException(
          prefix + "ssl.*", Redactor.of(SecretSettings.in(given)).describe(e));
    }
  }

  /** An empty list is no limit. */
  List<String> protocols() {
    return config.getList(SslConfigs.SSL_ENABLED_PROTOCOLS_CONFIG);
  }

  /** An empty list is no limit. */
  List<String> ciphers() {
    return requireNonNullElse(config.getList(SslConfigs.SSL_CIPHER_SUITES_CONFIG), List.of());
  }

  boolean checksHostName() {
    return !"".equals(config.getString(SslConfigs.SSL_ENDPOINT_IDENTIFICATION_ALGORITHM_CONFIG));
  }

  private static void check(String setting, String kafkasName, Object value) {
    if (UNSUPPORTED.contains(kafkasName)) {
      throw new SettingException(setting, "is not supported");
    }
    if (setting.endsWith(".location")) {
      SettingException.blame(setting, () -> FileRoots.check(value.toString().strip()));
    }
  }

  private static X509TrustManager trust(SslEngineFactory stores, AbstractConfig config)
      throws GeneralSecurityException {
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(
            config.getString(SslConfigs.SSL_TRUSTMANAGER_ALGORITHM_CONFIG));
    trust.init(stores.truststore());
    return (X509TrustManager) trust.getTrustManagers()[0];
  }

  private static SSLContext context(
      SslEngineFactory stores, X509TrustManager trust, AbstractConfig config)
      throws GeneralSecurityException {
    KeyManager[] identity = null;
    if (stores.keystore() != null) {
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(
              config.getString(SslConfigs.SSL_KEYMANAGER_ALGORITHM_CONFIG));
      Password ofKey = config.getPassword(SslConfigs.SSL_KEY_PASSWORD_CONFIG);
      Password password =
          ofKey != null ? ofKey : config.getPassword(SslConfigs.SSL_KEYSTORE_PASSWORD_CONFIG);
      keys.init(stores.keystore(), password == null ? null : password.value().toCharArray());
      identity = keys.getKeyManagers();
    }
    SSLContext context = SSLContext.getInstance(config.getString(SslConfigs.SSL_PROTOCOL_CONFIG));
    context.init(identity, new X509TrustManager[] {trust}, null);
    return context;
  }

  private static ConfigDef kafkas() {
    return new ConfigDef().withClientSslSupport();
  }
}
