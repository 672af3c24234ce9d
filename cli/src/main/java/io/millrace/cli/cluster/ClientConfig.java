package io.millrace.cli.cluster;

import io.millrace.cli.job.ConnectorSpec;
import io.millrace.cli.job.Documents;
import io.millrace.cli.job.References;
import io.millrace.common.config.Node;
import io.millrace.common.config.Settings;
import io.millrace.common.http.Credential;
import io.millrace.common.http.Tls;
import io.millrace.common.state.ClientSettings;
import io.millrace.common.state.StateSettings;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import okhttp3.OkHttpClient;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** How to log in to a cluster's REST API and brokers. */
record ClientConfig(Credential credential, OkHttpClient.Builder http, Map<String, String> kafka) {
  private static final String CONNECT = "connect.";
  private static final String USERNAME = CONNECT + "username";
  private static final String PASSWORD = CONNECT + "password";

  static ClientConfig of(@Nullable Path file, @Nullable String brokers) {
    Map<String, String> settings = file == null ? Map.of() : read(file);
    Map<String, String> kafka = Settings.under(StateSettings.KAFKA_PREFIX, settings);
    kafka.forEach(ClientSettings::check);
    if (brokers != null) {
      kafka.put("bootstrap.servers", brokers);
    }
    String username = settings.get(USERNAME);
    return new ClientConfig(
        username == null
            ? Credential.NONE
            : Credential.basic(username, settings.getOrDefault(PASSWORD, "")),
        Tls.configure(new OkHttpClient.Builder(), settings, CONNECT),
        kafka);
  }

  private static Map<String, String> read(Path file) {
    Node root = Documents.read(file);
    Set<String> known = new HashSet<>(Tls.define(new ConfigDef(), CONNECT).names());
    known.addAll(List.of(USERNAME, PASSWORD));
    return Documents.naming(
        file,
        () -> {
          root.fields()
              .forEach(
                  (name, value) -> {
                    if (!known.contains(name) && !name.startsWith(StateSettings.KAFKA_PREFIX)) {
                      throw value.unknown("setting", name, known);
                    }
                  });
          return References.resolve(file.toString(), ConnectorSpec.settings(root));
        });
  }
}
