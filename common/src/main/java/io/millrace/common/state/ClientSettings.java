package io.millrace.common.state;

import io.millrace.common.config.SecretSettings;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Suggestions;
import io.millrace.common.storage.FileRoots;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;

/** Checks the {@code kafka.*} settings, and knows the secrets in them. */
public final class ClientSettings {
  private static final Set<String> NAMES =
      Stream.of(
              ProducerConfig.configNames(),
              ConsumerConfig.configNames(),
              AdminClientConfig.configNames())
          .flatMap(Set::stream)
          // A provider of the connector's own choosing could read any file of the worker.
          .filter(name -> !name.startsWith("config.providers"))
          .collect(Collectors.toUnmodifiableSet());

  private ClientSettings() {}

  /** The name is without its prefix. */
  public static void check(String name, String value) {
    String setting = StateSettings.KAFKA_PREFIX + name;
    String text = value.strip();
    if (!NAMES.contains(name)) {
      throw new SettingException(
          setting, "is no setting of Kafka's clients; " + Suggestions.hint(name, NAMES));
    }
    if (name.endsWith(".location") || name.endsWith(".file")) {
      SettingException.blame(setting, () -> FileRoots.check(text));
    } else if (name.endsWith(".url") && text.regionMatches(true, 0, "file:", 0, 5)) {
      SettingException.blame(setting, () -> FileRoots.check(Path.of(URI.create(text)).toString()));
    } else if (name.equals(SaslConfigs.SASL_JAAS_CONFIG)) {
      loginOptions(text);
    }
  }

  static List<String> secrets(Map<String, String> client) {
    List<String> secrets = new ArrayList<>(SecretSettings.in(client));
    Optional.ofNullable(client.get(SaslConfigs.SASL_JAAS_CONFIG))
        .ifPresent(jaas -> secrets.addAll(SecretSettings.in(loginOptions(jaas))));
    return secrets;
  }

  private static Map<String, ?> loginOptions(String jaas) {
    try {
      return JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, new Password(jaas)))
          .configurationEntries()
          .get(0)
          .getOptions();
    } catch (IllegalArgumentException | KafkaException e) {
      // Its message quotes the word at which it stopped, and that is often part of the password.
      throw new SettingException(
          StateSettings.KAFKA_PREFIX + SaslConfigs.SASL_JAAS_CONFIG,
          "must be one login module that the worker allows, as in: MODULE required username=\"...\" password=\"...\"; with a backslash before each quote or backslash in a value");
    }
  }
}
