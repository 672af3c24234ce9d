package io.millrace.common.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.config.Version;
import io.millrace.common.http.Login;
import io.millrace.common.http.NoReply;
import io.millrace.common.http.Origin;
import io.millrace.common.http.Transport;
import io.millrace.common.secret.Redactor;
import io.millrace.common.task.TaskId;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Base64;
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
  static final String CLIENT_CREDENTIALS = "client_credentials";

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

  /** Reads the address of a token endpoint or a consent page; {@code name} is for the error. */
  static HttpUrl url(String name, String text) {
    HttpUrl url = HttpUrl.parse(text);
    if (url == null || !url.username().isEmpty() || !url.password().isEmpty()) {
      throw new IllegalArgumentException(
          name + " must begin with https:// or http://, and have no user or password");
    }
    return url;
  }

  static Request.Builder request(HttpUrl url) {
    return new Request.Builder()
        .url(url)
        .header("Accept", "application/json")
        .header("User-Agent", "Millrace/" + Version.CURRENT);
  }

  /** Unlike plain basic auth, OAuth form-encodes both parts (RFC 6749, section 2.3.1). */
  static String basicLogin(String id, String secret) {
    return URLEncoder.encode(id, UTF_8) + ":" + URLEncoder.encode(secret, UTF_8);
  }

  static String basic(String id, String secret) {
    return "Basic " + Base64.getEncoder().encodeToString(basicLogin(id, secret).getBytes(UTF_8));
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
    return (transport, task) -> login(grantType, fields, transport, task.id(), task.redactor());
  }

  Login login(
      String grantType,
      Supplier<Map<String, String>> fields,
      Transport transport,
      TaskId task,
      Redactor redactor) {
    Consumer<String> learner = redactor.learner();
    return RenewingLogin.repeatable(
        transport,
        task,
        own -> {
          LoginReply reply = ask(grantType, fields.get(), own, learner);
          return token(
              accessToken(reply).orElseThrow(() -> reply.failure(redactor)), renewal(reply));
        });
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
