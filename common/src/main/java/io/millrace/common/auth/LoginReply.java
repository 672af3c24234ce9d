package io.millrace.common.auth;

import static java.util.stream.Collectors.joining;

import io.millrace.common.expression.Variables;
import io.millrace.common.http.NoReply;
import io.millrace.common.http.Origin;
import io.millrace.common.http.Reply;
import io.millrace.common.http.Transport;
import io.millrace.common.http.Verdict;
import io.millrace.common.http.Waits;
import io.millrace.common.secret.Redactor;
import io.millrace.common.task.Outage;
import io.millrace.common.value.JsonReader;
import io.millrace.common.value.Values;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import okhttp3.Headers;
import okhttp3.Request;
import okhttp3.Response;
import okio.ByteString;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * What a token endpoint or a login page answered. Its body may hold secrets that nobody has
 * learned, so only the fields that name an error are ever shown.
 */
final class LoginReply {
  private static final int MAX_BYTES = 1 << 20;
  private static final int LONGEST_REASON = 500;
  private static final List<String> ERROR_FIELDS = List.of("error", "error_description", "message");

  private final Request request;
  private final Instant askedAt;
  private final Reply reply;

  private LoginReply(Response response, Instant askedAt) throws IOException {
    if (response.body().source().request(MAX_BYTES + 1L)) {
      throw new ConnectException(
          Origin.describe(response.request()) + " answered past the limit of 1 MiB for a login");
    }
    this.request = response.request();
    this.askedAt = askedAt;
    ByteString body = ByteString.encodeUtf8(response.body().string());
    this.reply =
        new Reply(request.url(), response.code(), response.headers(), body, parse(body), null);
  }

  /** Follows no redirect, which would take the credentials along. */
  static LoginReply to(Request request, Transport transport) throws NoReply, InterruptedException {
    Instant now = Instant.now();
    return transport.send(request, response -> new LoginReply(response, now));
  }

  int status() {
    return reply.status();
  }

  Headers headers() {
    return reply.headers();
  }

  @Nullable Object json() {
    return reply.json();
  }

  Optional<String> field(String name) {
    return Optional.ofNullable(json() instanceof Map<?, ?> fields ? fields.get(name) : null)
        .map(Values::text)
        .filter(value -> !value.isBlank());
  }

  Variables variables() {
    return reply.describe(Variables.NONE);
  }

  Instant renewal(@Nullable Object lifeSeconds) {
    return Token.renewal(askedAt, lifeSeconds);
  }

  /** Whether a gateway lost, or something garbled, the reply of a server that may have acted. */
  boolean isInconclusive() {
    return status() == 502 || status() == 504 || isGarbled();
  }

  /** What to throw where the reply holds no token: an {@link Outage} if that may pass. */
  RuntimeException failure(Redactor redactor) {
    String reason =
        ERROR_FIELDS.stream().flatMap(name -> field(name).stream()).collect(joining(": "));
    String story =
        redactor.redact(Origin.describe(request))
            + " answered "
            + status()
            + " and gave no token"
            + (reason.isEmpty() ? "" : ": " + redactor.excerpt(reason, LONGEST_REASON));
    Verdict.Action action = Verdict.byDefault(status()).action();
    if (action == Verdict.Action.THROTTLE) {
      return Outage.throttle(Waits.asked(headers()), story);
    }
    boolean isCutOff = isGarbled() && reply.body().utf8().stripLeading().startsWith("{");
    return action == Verdict.Action.RETRY || isCutOff
        ? new Outage(Waits.asked(headers()), story)
        : new ConnectException(story);
  }

  private boolean isGarbled() {
    return status() / 100 == 2 && json() == null;
  }

  private static @Nullable Object parse(ByteString body) {
    try {
      return JsonReader.DECIMALS.read(body.toByteArray());
    } catch (IOException notJson) {
      return null;
    }
  }
}
