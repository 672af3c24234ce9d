package io.millrace.common.auth;

import io.millrace.common.http.NoReply;
import io.millrace.common.http.Origin;
import io.millrace.common.http.Transport;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import okhttp3.FormBody;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.apache.kafka.connect.errors.ConnectException;

/** An OAuth token endpoint, as one client calls it. */
final class TokenEndpoint {
  private final Request base;
  private final Map<String, String> client;
  private final Map<String, String> params;
  private final Placement placement;

  TokenEndpoint(
      Request base, Map<String, String> client, Map<String, String> params, Placement placement) {
    this.base = base;
    this.client = client;
    this.params = params;
    this.placement = placement;
  }

  HttpUrl url() {
    return base.url();
  }

  /** The manifest's own fields of the form, which say what a token is good for. */
  Map<String, String> params() {
    return params;
  }

  /** For a grant that can be asked for at any time. */
  Scheme.Opener opener(String grantType, Supplier<Map<String, String>> fields) {
    return (transport, task) -> {
      Consumer<String> learner = task.redactor().learner();
      return RenewingLogin.repeatable(
          transport,
          task.id(),
          own -> {
            LoginReply reply = ask(grantType, fields.get(), own, learner);
            return token(
                accessToken(reply).orElseThrow(() -> reply.failure(task.redactor())),
                renewal(reply));
          });
    };
  }

  LoginReply ask(
      String grantType, Map<String, String> fields, Transport transport, Consumer<String> learner)
      throws NoReply, InterruptedException {
    Map<String, String> form = new LinkedHashMap<>(Map.of("grant_type", grantType));
    Stream.of(fields, client, params).forEach(form::putAll);
    FormBody.Builder body = new FormBody.Builder();
    form.forEach(body::add);
    LoginReply reply = LoginReply.to(base.newBuilder().post(body.build()).build(), transport);
    Stream.of("access_token", "refresh_token", "id_token")
        .forEach(name -> reply.field(name).ifPresent(learner));
    return reply;
  }

  /** Some endpoints answer an error with 200, so only a token counts as success. */
  static Optional<String> accessToken(LoginReply reply) {
    return reply.field("access_token").filter(token -> reply.status() / 100 == 2);
  }

  static Instant renewal(LoginReply reply) {
    return reply.renewal(reply.field("expires_in").orElse(null));
  }

  Token token(String accessToken, Instant renewAt) {
    try {
      return new Token(accessToken, placement.of(accessToken), renewAt);
    } catch (IllegalArgumentException e) {
      throw new ConnectException(
          "The access token from " + Origin.of(url()) + " cannot be sent", e);
    }
  }
}
