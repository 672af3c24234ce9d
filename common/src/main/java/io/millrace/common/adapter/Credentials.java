package io.millrace.common.adapter;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.http.Credential;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** The {@code auth.*} settings, matched to the ways in which a manifest takes them. */
final class Credentials {
  private static final String TOKEN = "auth.token";
  private static final String USERNAME = "auth.username";
  private static final String PASSWORD = "auth.password";

  private final Optional<String> token;
  private final Optional<String> username;
  private final Optional<String> password;

  Credentials(Settings settings) {
    token = settings.secret(TOKEN);
    username = settings.secret(USERNAME);
    password = settings.secret(PASSWORD);
  }

  static ConfigDef define(ConfigDef definition) {
    return definition
        .define(
            TOKEN, ConfigDef.Type.PASSWORD, null, Importance.HIGH, "The bearer token or API key.")
        .define(
            USERNAME,
            ConfigDef.Type.PASSWORD,
            null,
            Importance.MEDIUM,
            "The user for basic auth; some APIs take their key here.")
        .define(
            PASSWORD,
            ConfigDef.Type.PASSWORD,
            null,
            Importance.MEDIUM,
            "The password for basic auth.");
  }

  List<String> secrets() {
    return Stream.of(
            token,
            password.or(() -> username),
            username.map(user -> user + ":" + password.orElse("")))
        .flatMap(Optional::stream)
        .toList();
  }

  /** Uses the first way whose credentials are set. */
  Credential choose(List<Auth> ways) {
    for (Auth way : ways) {
      Optional<Credential> credential = credential(way);
      if (credential.isPresent()) {
        return credential.get();
      }
    }
    if (ways.stream().anyMatch(way -> way.type() != Auth.Type.NONE)
        && ways.stream().noneMatch(way -> way.type() == Auth.Type.NONE)) {
      throw new SettingException(
          ways.get(0).type() == Auth.Type.BASIC ? USERNAME : TOKEN, "is required by this API");
    }
    if (!secrets().isEmpty()) {
      throw new SettingException(
          token.isPresent() ? TOKEN : USERNAME,
          "is set, but the manifest has no auth that uses it");
    }
    return Credential.NONE;
  }

  private Optional<Credential> credential(Auth way) {
    return switch (way.type()) {
      case NONE -> Optional.empty();
      case BASIC -> username.map(user -> Credential.basic(user, password.orElse("")));
      case BEARER -> token.map(value -> header("Authorization", "Bearer " + value));
      case API_KEY ->
          token
              .map(value -> way.prefix() + value)
              .map(
                  key ->
                      way.header()
                          .map(name -> header(name, key))
                          .orElseGet(() -> Credential.query(way.query().orElseThrow(), key)));
    };
  }

  private static Credential header(String name, String value) {
    return SettingException.blame(TOKEN, () -> Credential.header(name, value));
  }
}
