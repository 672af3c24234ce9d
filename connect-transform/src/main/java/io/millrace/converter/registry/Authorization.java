package io.millrace.converter.registry;

import static io.millrace.converter.registry.RegistrySettings.BASIC_SOURCE;
import static io.millrace.converter.registry.RegistrySettings.BEARER_SOURCE;
import static io.millrace.converter.registry.RegistrySettings.CLIENT_ID;
import static io.millrace.converter.registry.RegistrySettings.CLIENT_SECRET;
import static io.millrace.converter.registry.RegistrySettings.ISSUER;
import static io.millrace.converter.registry.RegistrySettings.PREFIXED_USER_INFO;
import static io.millrace.converter.registry.RegistrySettings.SCOPE;
import static io.millrace.converter.registry.RegistrySettings.TOKEN;
import static io.millrace.converter.registry.RegistrySettings.USER_INFO;

import io.millrace.common.auth.ClientCredentials;
import io.millrace.common.config.SettingException;
import io.millrace.common.http.Credential;
import io.millrace.common.http.Login;
import io.millrace.common.http.Transport;
import io.millrace.common.secret.Redactor;
import io.millrace.common.task.Outage;
import io.millrace.common.task.TaskId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.connect.errors.ConnectException;

/** The settings that say who is asking the registry. */
final class Authorization implements AutoCloseable {
  private final Redactor redactor;
  // Without one, each of the registry's URLs may have a login in it.
  private final Optional<Login> login;

  Authorization(AbstractConfig config, List<HttpUrl> urls, Transport transport) {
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
    redactor = redactor(token, userInfo, urls);
    if (oauth) {
      login = Optional.of(oauth(config).open(transport, new TaskId("registry", 0, 1), redactor));
    } else if (bearer || basic) {
      Credential fixed = bearer ? bearer(token) : basic(userInfo);
      login = Optional.of(() -> fixed);
    } else {
      login = Optional.empty();
    }
  }

  /** Throws an {@link Outage} or a {@link ConnectException} where no token can be had. */
  Credential credential(HttpUrl registry) throws InterruptedException {
    if (login.isPresent()) {
      return login.get().credential();
    }
    return registry.username().isEmpty() && registry.password().isEmpty()
        ? Credential.NONE
        : Credential.basic(registry.username(), registry.password());
  }

  void refused(Credential credential) {
    login.ifPresent(source -> source.replace(credential));
  }

  Redactor redactor() {
    return redactor;
  }

  @Override
  public void close() {
    login.ifPresent(Login::close);
  }

  private static Redactor redactor(String token, String userInfo, List<HttpUrl> urls) {
    List<String> secrets = new ArrayList<>(List.of(token));
    Stream.concat(
            Stream.of(userInfo), urls.stream().map(url -> url.username() + ":" + url.password()))
        .filter(pair -> !pair.equals(":"))
        .forEach(pair -> secrets.addAll(List.of(pair, pair.substring(pair.indexOf(':') + 1))));
    return Redactor.of(secrets);
  }

  private static ClientCredentials oauth(AbstractConfig config) {
    String id = config.getString(CLIENT_ID);
    String secret = config.getPassword(CLIENT_SECRET).value();
    if (id.isEmpty() || secret.isEmpty()) {
      throw new SettingException(id.isEmpty() ? CLIENT_ID : CLIENT_SECRET, "is needed for OAuth");
    }
    return SettingException.blame(
        ISSUER,
        () -> new ClientCredentials(config.getString(ISSUER), id, secret, config.getString(SCOPE)));
  }

  private static Credential bearer(String token) {
    if (token.isEmpty()) {
      throw new SettingException(TOKEN, "is needed for STATIC_TOKEN");
    }
    return SettingException.blame(
        TOKEN, () -> Credential.header("Authorization", "Bearer " + token));
  }

  private static Credential basic(String userInfo) {
    String[] parts = userInfo.split(":", 2);
    if (parts.length < 2) {
      throw new SettingException(USER_INFO, "must have the form user:password");
    }
    return Credential.basic(parts[0], parts[1]);
  }

  private static String userInfo(AbstractConfig config) {
    String userInfo = config.getPassword(USER_INFO).value();
    return userInfo.isEmpty() ? config.getPassword(PREFIXED_USER_INFO).value() : userInfo;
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
