package io.millrace.source.api;

import static java.util.Objects.requireNonNull;

import io.millrace.common.adapter.Cursor;
import io.millrace.common.adapter.Paging;
import io.millrace.common.adapter.Read;
import io.millrace.common.http.Reply;
import io.millrace.common.secret.Redactor;
import io.millrace.common.value.Fingerprint;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks with {@code If-None-Match} where a whole run was one request. An {@code ETag} speaks for one
 * page alone, so a list of several is never asked for like this.
 */
final class Conditional {
  private final AtomicInteger requests = new AtomicInteger();
  private volatile @Nullable String stored;
  private volatile @Nullable String latest;
  private final long definition;
  private final Redactor redactor;

  /** {@code definition} stands for the settings that decide what is made of a reply. */
  Conditional(long definition, Redactor redactor) {
    this.redactor = redactor;
    this.definition = definition;
  }

  /** Whether an unchanged body means that the read has nothing to deliver and nothing to store. */
  static boolean suits(Read read) {
    Paging paging = read.paging();
    boolean isOneList =
        read.parent().isEmpty()
            && read.changes().isEmpty()
            && read.inJava().isEmpty()
            && read.discover().isEmpty()
            && read.shaping().detail().isEmpty();
    // A page can gain a successor and keep its body, unless the newest records come first.
    boolean pagesByHeader =
        (paging.type() == Paging.Type.LINK && paging.next().isEmpty())
            || Stream.of(paging.next(), paging.more(), paging.total())
                .flatMap(Optional::stream)
                .anyMatch(selector -> selector.uses("headers"));
    boolean isNewestFirst =
        read.cursor().filter(cursor -> cursor.order() == Cursor.Order.DESCENDING).isPresent();
    return isOneList
        && (!pagesByHeader || isNewestFirst)
        && read.cursor().flatMap(Cursor::retention).isEmpty();
  }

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
          Fingerprint.hex(definition + " " + request.url() + " " + request.headers()) + " ";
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
      latest =
          tag != null && tag.matches("[ -~]{1,200}") && !redactor.reveals(tag)
              ? prefix + tag
              : null;
      return reply;
    };
  }
}
