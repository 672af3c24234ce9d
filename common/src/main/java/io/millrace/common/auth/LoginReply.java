package io.millrace.common.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.millrace.common.expression.Variables;
import io.millrace.common.http.NoReply;
import io.millrace.common.http.Origin;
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
import java.util.TreeMap;
import okhttp3.Headers;
import okhttp3.Request;
import okhttp3.Response;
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
  private final int status;
  private final Headers headers;
  private final String text;
  private final @Nullable Object json;

  private LoginReply(Response response, Instant askedAt) throws IOException {
    if (response.body().source().request(MAX_BYTES + 1L)) {
      throw new ConnectException(
          Origin.describe(response.request()) + " answered past the limit of 1 MiB for a login");
    }
    this.request = response.request();
    this.askedAt = askedAt;
    this.status = response.code();
    this.headers = response.headers();
    this.text = response.body().string();
    this.json = parse(text);
  }

  /** Follows no redirect, which would take the credentials along. */
  static LoginReply to(Request request, Transport transport) throws NoReply, InterruptedException {
    Instant now = Instant.now();
    return transport.send(request, response -> new LoginReply(response, now));
  }

  int status() {
    return status;
  }

  Headers headers() {
    return headers;
  }

  @Nullable Object json() {
    return json;
  }

  Optional<String> field(String name) {
    return Optional.ofNullable(json instanceof Map<?, ?> fields ? fields.get(name) : null)
        .map(Values::text)
        .filter(value -> !value.isBlank());
  }

  Variables variables() {
    Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.names().forEach(name -> values.put(name, String.join(", ", headers.values(name))));
    return Variables.NONE.with("status", status).with("headers", values).with("text", text);
  }

  Instant renewal(@Nullable Object lifeSeconds) {
    return Token.renewal(askedAt, lifeSeconds);
  }

  /** Whether a gateway lost, or something garbled, the reply of a server that may have acted. */
  boolean isInconclusive() {
    return status == 502 || status == 504 || (status / 100 == 2 && json == null);
  }

  /** What to throw where the reply holds no token: an {@link Outage} if that may pass. */
  RuntimeException failure(Redactor redactor) {
    String reason =
        ERROR_FIELDS.stream().flatMap(name -> field(name).stream()).collect(joining(": "));
    String clean = redactor.redact(reason).replaceAll("[\\s\\p{Cntrl}]+", " ");
    String story =
        redactor.redact(Origin.describe(request))
            + " answered "
            + status
            + " and gave no token"
            + (clean.isEmpty()
                ? ""
                : ": " + clean.substring(0, Math.min(clean.length(), LONGEST_REASON)));
    Verdict.Action action = Verdict.byDefault(status).action();
    if (action == Verdict.Action.THROTTLE) {
      return Outage.throttle(Waits.asked(headers), story);
    }
    boolean isCutOff = status / 100 == 2 && json == null && text.stripLeading().startsWith("{");
    return action == Verdict.Action.RETRY || isCutOff
        ? new Outage(Waits.asked(headers), story)
        : new ConnectException(story);
  }

  private static @Nullable Object parse(String text) {
    try {
      return JsonReader.DECIMALS.read(text.getBytes(UTF_8));
    } catch (IOException notJson) {
      return null;
    }
  }
}
