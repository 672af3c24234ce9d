package io.millrace.source.api;

import static java.util.Objects.requireNonNull;

import io.millrace.common.http.Reply;
import io.millrace.common.value.Fingerprint;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Asks with {@code If-None-Match} where a whole run was one request. An {@code ETag} speaks for one
 * page alone, so a list of several is never asked for like this.
 */
final class Conditional {
  private final AtomicInteger requests = new AtomicInteger();
  private volatile @Nullable String stored;
  private volatile @Nullable String latest;

  /** The run's only request has the same answer as last time. */
  static final class NotModified extends RuntimeException {}

  void beginRun(Optional<String> validator) {
    stored = validator.orElse(null);
    latest = null;
    requests.set(0);
  }

  /** What the next run can ask with. */
  @Nullable String validator() {
    return requests.get() == 1 ? latest : null;
  }

  Sender around(Sender sender) {
    return (exchange, layout, request) -> {
      if (requests.incrementAndGet() > 1) {
        return sender.send(exchange, layout, request);
      }
      String prefix =
          HexFormat.of().toHexDigits(Fingerprint.of(request.url() + " " + request.headers())) + " ";
      String known = stored;
      boolean asks = request.method().equals("GET") && known != null && known.startsWith(prefix);
      Reply reply =
          sender.send(
              exchange,
              layout,
              asks
                  ? request
                      .newBuilder()
                      .header("If-None-Match", requireNonNull(known).substring(prefix.length()))
                      .build()
                  : request);
      if (reply.status() == 304 && asks) {
        throw new NotModified();
      }
      String tag = reply.headers().get("ETag");
      latest = tag != null && tag.matches("[ -~]{1,200}") ? prefix + tag : null;
      return reply;
    };
  }
}
