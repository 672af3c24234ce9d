package io.millrace.common.auth;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** The {@code auth.*} settings. */
public final class Credentials {
  public static final String CLIENT_ID = "auth.client.id";
  public static final String CLIENT_SECRET = "auth.client.secret";
  public static final String REFRESH_TOKEN = "auth.refresh.token";

  static final String TOKEN = "auth.token";
  static final String USERNAME = "auth.username";
  static final String PASSWORD = "auth.password";
  static final String TOKEN_URL = "auth.token.url";
  static final String PRIVATE_KEY = "auth.private.key";
  static final String PRIVATE_KEY_ID = "auth.private.key.id";
  static final String ACCESS_KEY_ID = "auth.access.key.id";
  static final String SECRET_ACCESS_KEY = "auth.secret.access.key";
  static final String SESSION_TOKEN = "auth.session.token";

  private static final int SHORTEST_KEY = 16;
  private static final List<Setting> SETTINGS =
      List.of(
          new Setting(TOKEN, true, "The bearer token or API key."),
          new Setting(
              USERNAME,
              true,
              "The user for basic auth or a session; some APIs take their key here."),
          new Setting(PASSWORD, true, "The password for basic auth or a session."),
          new Setting(CLIENT_ID, false, "The OAuth client's id."),
          new Setting(CLIENT_SECRET, true, "The OAuth client's secret."),
          new Setting(
              REFRESH_TOKEN,
              true,
              "The OAuth refresh token. A new one takes over from any that is stored."),
          new Setting(TOKEN_URL, false, "Replaces the manifest's token_url."),
          new Setting(
              PRIVATE_KEY,
              true,
              "The RSA or EC key that signs OAuth's JWT bearer grant, as PKCS #8 in PEM."),
          new Setting(PRIVATE_KEY_ID, false, "The id under which the API knows that key."),
          new Setting(ACCESS_KEY_ID, false, "The AWS access key's id."),
          new Setting(SECRET_ACCESS_KEY, true, "The AWS secret access key."),
          new Setting(SESSION_TOKEN, true, "The AWS session token, for temporary credentials."));

  private final Map<String, String> given = new LinkedHashMap<>();

  public Credentials(Settings settings) {
    for (Setting setting : SETTINGS) {
      (setting.isSecret ? settings.secret(setting.name) : settings.text(setting.name))
          .ifPresent(value -> given.put(setting.name, value));
    }
  }

  public static ConfigDef define(ConfigDef definition) {
    for (Setting setting : SETTINGS) {
      definition.define(
          setting.name,
          setting.isSecret ? ConfigDef.Type.PASSWORD : ConfigDef.Type.STRING,
          null,
          setting.name.equals(TOKEN) ? Importance.HIGH : Importance.MEDIUM,
          setting.description);
    }
    return definition;
  }

  public List<String> secrets() {
    List<String> secrets = new ArrayList<>();
    for (Setting setting : SETTINGS) {
      if (setting.isSecret) {
        find(setting.name)
            .filter(value -> !isHarmless(setting.name, value))
            .ifPresent(secrets::add);
      }
    }
    find(USERNAME).ifPresent(user -> secrets.add(user + ":" + find(PASSWORD).orElse("")));
    if (has(CLIENT_ID) && has(CLIENT_SECRET)) {
      secrets.add(TokenEndpoint.basicLogin(get(CLIENT_ID), get(CLIENT_SECRET)));
    }
    return secrets;
  }

  public boolean has(String setting) {
    return given.containsKey(setting);
  }

  /** The first setting that the scheme needs and that is not set. */
  public Optional<String> lacking(Scheme scheme) {
    return scheme.needs(this).stream().filter(setting -> !has(setting)).findFirst();
  }

  /** The name of a setting that is set. */
  public Optional<String> anySetting() {
    return given.keySet().stream().filter(setting -> !setting.equals(TOKEN_URL)).findFirst();
  }

  Optional<String> find(String setting) {
    return Optional.ofNullable(given.get(setting));
  }

  String get(String setting) {
    return find(setting)
        .orElseThrow(() -> new SettingException(setting, "is required by this API"));
  }

  // Some APIs take their key as the user, alone or with a letter for a password. Hiding a mere
  // name, or that letter, would hide parts of words.
  private boolean isHarmless(String setting, String value) {
    return switch (setting) {
      case USERNAME ->
          value.length() < SHORTEST_KEY
              && (has(PRIVATE_KEY) || (has(PASSWORD) && !isHarmless(PASSWORD, get(PASSWORD))));
      case PASSWORD -> value.length() == 1;
      default -> false;
    };
  }

  private record Setting(String name, boolean isSecret, String description) {}
}
