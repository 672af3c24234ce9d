package io.millrace.common.state;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.config.TopicNames;
import io.millrace.common.task.Leases;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** The {@code kafka.*} and {@code state.*} settings. Reading them opens no connection. */
public final class StateSettings {
  public static final String KAFKA_PREFIX = "kafka.";
  public static final String BROKERS = "kafka.bootstrap.servers";
  public static final String SECRET = "state.secret";

  static final String TOPIC = "state.topic";

  private static final int SHORTEST_SECRET = 16;

  private static final Leases<List<?>, Log> TOPICS = new Leases<>(Log::letGo);

  private final Map<String, String> client;
  private final String topic;
  private final Optional<String> secret;

  public StateSettings(Settings settings, Map<String, String> properties) {
    client = Settings.under(KAFKA_PREFIX, properties);
    client.forEach(ClientSettings::check);
    topic = settings.text(TOPIC).orElse("");
    secret = settings.secret(SECRET);
    SettingException.blame(TOPIC, () -> TopicNames.checked(topic));
    if (secret.filter(text -> text.length() < SHORTEST_SECRET).isPresent()) {
      throw new SettingException(SECRET, "needs at least " + SHORTEST_SECRET + " characters");
    }
    if (!hasTopic() && (secret.isPresent() || !client.isEmpty())) {
      throw new SettingException(BROKERS, "is required to reach the state topic");
    }
  }

  public static ConfigDef define(ConfigDef definition) {
    return definition
        .define(
            BROKERS,
            ConfigDef.Type.STRING,
            null,
            Importance.MEDIUM,
            "The brokers of the state topic. Any other client setting may follow 'kafka.' too.")
        .define(
            TOPIC,
            ConfigDef.Type.STRING,
            "millrace.state",
            Importance.LOW,
            "The compacted topic for what must outlive a task. Connectors may share it.")
        .define(
            SECRET,
            ConfigDef.Type.PASSWORD,
            null,
            Importance.MEDIUM,
            "Encrypts the tokens in the state topic: random text of 16 characters or more.");
  }

  /** The settings as if they named a state topic, for a check that connects to nothing. */
  public static Map<String, String> assumingTopic(Map<String, String> config) {
    Map<String, String> assumed = new HashMap<>(config);
    if (assumed.putIfAbsent(BROKERS, "localhost:0") == null) {
      assumed.putIfAbsent(SECRET, "x".repeat(SHORTEST_SECRET));
    }
    return assumed;
  }

  /** The {@code kafka.*} settings, without their prefix. */
  public Map<String, String> client() {
    return Collections.unmodifiableMap(client);
  }

  public boolean hasTopic() {
    return client.containsKey("bootstrap.servers");
  }

  public Vault vault() {
    return new Vault(
        secret.orElseThrow(
            () -> new SettingException(SECRET, "is required to keep tokens in the state topic")));
  }

  public List<String> secrets() {
    List<String> secrets = new ArrayList<>(secret.stream().toList());
    secrets.addAll(ClientSettings.secrets(client));
    return secrets;
  }

  /**
   * The keys of the topic that begin with {@code namespace}. The tasks of a worker share one copy
   * of them, and one set of clients, which connect at the first use.
   */
  public State open(String namespace) {
    if (!hasTopic()) {
      throw new SettingException(BROKERS, "is required to reach the state topic");
    }
    return new State(
        namespace,
        TOPICS.take(
            List.of(client, topic, namespace), () -> new TopicLog(client, topic, namespace)));
  }
}
