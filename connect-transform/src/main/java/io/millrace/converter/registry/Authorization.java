package io.millrace.converter.registry;

import static io.millrace.converter.registry.RegistrySettings.BASIC_SOURCE;
import static io.millrace.converter.registry.RegistrySettings.BEARER_SOURCE;
import static io.millrace.converter.registry.RegistrySettings.ISSUER;
import static io.millrace.converter.registry.RegistrySettings.PREFIXED_USER_INFO;
import static io.millrace.converter.registry.RegistrySettings.TOKEN;
import static io.millrace.converter.registry.RegistrySettings.USER_INFO;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.config.SettingException;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.apache.kafka.common.config.AbstractConfig;
import org.jspecify.annotations.Nullable;

/** Gives the {@code Authorization} header for a request to one of the registry's URLs. */
interface Authorization {
  @Nullable String header(HttpUrl registry) throws IOException;

  /** Called when the registry has refused the header. */
  default void refused() {}

  static Authorization of(AbstractConfig config, OkHttpClient client) {
    String basicSource = source(config, BASIC_SOURCE, List.of("URL", "USER_INFO"));
    String bearerSource = source(config, BEARER_SOURCE, List.of("STATIC_TOKEN", "OAUTHBEARER"));
    String token = config.getPassword(TOKEN).value();
    String userInfo = userInfo(config);
    boolean oauth = chosen(bearerSource, "OAUTHBEARER", config.getString(ISSUER));
    boolean bearer = chosen(bearerSource, "STATIC_TOKEN", token);
    boolean basic = chosen(basicSource, "USER_INFO", userInfo);
    if (Stream.of(oauth, bearer, basic).filter(used -> used).count() > 1) {
      throw new SettingException(
          BEARER_SOURCE, "set only one of " + USER_INFO + ", " + TOKEN + " and " + ISSUER);
    }
    if (oauth) {
      return new OAuthTokens(config, client);
    }
    if (bearer) {
      String header = SettingException.blame(TOKEN, () -> bearer(token));
      return registry -> header;
    }
    if (basic) {
      String[] parts = userInfo.split(":", 2);
      if (parts.length < 2) {
        throw new SettingException(USER_INFO, "must have the form user:password");
      }
      return registry -> Credentials.basic(parts[0], parts[1], UTF_8);
    }
    return registry ->
        registry.username().isEmpty() && registry.password().isEmpty()
            ? null
            : Credentials.basic(registry.username(), registry.password(), UTF_8);
  }

  static String userInfo(AbstractConfig config) {
    String userInfo = config.getPassword(USER_INFO).value();
    return userInfo.isEmpty() ? config.getPassword(PREFIXED_USER_INFO).value() : userInfo;
  }

  static String bearer(String token) {
    if (!token.matches("\\p{Graph}+")) {
      throw new IllegalArgumentException("a token must be printable ASCII with no spaces");
    }
    return "Bearer " + token;
  }

  private static boolean chosen(String source, String name, String credential) {
    return source.isEmpty() ? !credential.isEmpty() : source.equals(name);
  }

  private static String source(AbstractConfig config, String setting, List<String> supported) {
    String source = config.getString(setting);
    if (!source.isEmpty() && !supported.contains(source)) {
      throw new SettingException(setting, "must be " + String.join(" or ", supported));
    }
    return source;
  }
}
