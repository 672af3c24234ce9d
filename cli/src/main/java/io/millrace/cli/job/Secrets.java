package io.millrace.cli.job;

import io.millrace.common.adapter.Api;
import io.millrace.common.config.SecretSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.apache.kafka.common.config.ConfigDef;

/** Finds the secrets in a connector's settings, knowing its own and its manifest's. */
public final class Secrets {
  private Secrets() {}

  /** A copy in which each secret is what {@code replacement} makes of its place and its value. */
  public static ConnectorSpec replace(ConnectorSpec connector, BinaryOperator<String> replacement) {
    Map<String, ConfigDef.ConfigKey> known =
        new HashMap<>(OwnConnectors.settings(connector.className()));
    connector
        .manifest()
        .ifPresent(own -> known.putAll(Api.defineParams(new ConfigDef(), own).configKeys()));
    return new ConnectorSpec(
        connector.name(), SecretSettings.replace(connector.config(), known, replacement));
  }

  /** Whether references give all that is secret in a value. */
  public static boolean isProvided(String value) {
    return References.areIn(value) && !SecretSettings.hasLoginInUrl(References.without(value));
  }

  static List<String> of(ConnectorSpec connector) {
    List<String> found = new ArrayList<>();
    replace(
        connector,
        (place, value) -> {
          found.add(value);
          return value;
        });
    return found;
  }
}
