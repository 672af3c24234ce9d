package io.millrace.converter.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.config.SettingException;
import java.io.IOException;
import java.time.Instant;
import okhttp3.Credentials;
import okhttp3.FormBody;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.apache.kafka.common.config.AbstractConfig;
import org.jspecify.annotations.Nullable;

/** Gets a token by OAuth's client credentials grant, and keeps it for most of its life. */
final class OAuthTokens implements Authorization {
  private static final long ASSUMED_LIFE_SECONDS = 300;

  private final OkHttpClient client;
  private final Request request;
  private @Nullable String header;
  private Instant renewal = Instant.MIN;

  OAuthTokens(AbstractConfig config, OkHttpClient client) {
    this.client = client;
    String id = config.getString(RegistrySettings.CLIENT_ID);
    String secret = config.getPassword(RegistrySettings.CLIENT_SECRET).value();
    if (id.isEmpty() || secret.isEmpty()) {
      throw new SettingException(
          id.isEmpty() ? RegistrySettings.CLIENT_ID : RegistrySettings.CLIENT_SECRET,
          "is needed for OAuth");
    }
    FormBody.Builder form = new FormBody.Builder().add("grant_type", "client_credentials");
    String scope = config.getString(RegistrySettings.SCOPE);
    if (!scope.isEmpty()) {
      form.add("scope", scope);
    }
    request =
        new Request.Builder()
            .url(
                RegistrySettings.url(
                    RegistrySettings.ISSUER, config.getString(RegistrySettings.ISSUER)))
            .header("Authorization", Credentials.basic(id, secret, UTF_8))
            .header("Accept", "application/json")
            .post(form.build())
            .build();
  }

  @Override
  public synchronized String header(HttpUrl registry) throws IOException {
    if (header != null && Instant.now().isBefore(renewal)) {
      return header;
    }
    Reply reply = Reply.to(request, client);
    if (!reply.succeeded() || !(reply.body().get("access_token") instanceof String token)) {
      // Only the code of the error is shown: its description may quote the request.
      String code =
          reply.body().get("error") instanceof String error && error.matches("[a-z_]{1,40}")
              ? " (" + error + ")"
              : "";
      throw new IOException("the token endpoint gave no token: HTTP " + reply.status() + code);
    }
    long life =
        reply.body().get("expires_in") instanceof Number seconds
            ? seconds.intValue()
            : ASSUMED_LIFE_SECONDS;
    renewal = Instant.now().plusSeconds(life * 4 / 5);
    header = Authorization.bearer(token);
    return header;
  }

  @Override
  public synchronized void refused() {
    header = null;
  }
}
