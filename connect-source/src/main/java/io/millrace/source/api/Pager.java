package io.millrace.source.api;

import static java.util.Objects.requireNonNull;

import io.millrace.common.adapter.Paging;
import io.millrace.common.adapter.RequestTemplate;
import io.millrace.common.expression.Expression;
import io.millrace.common.expression.ExpressionException;
import io.millrace.common.expression.Variables;
import io.millrace.common.http.ApiClient;
import io.millrace.common.http.Reply;
import io.millrace.common.value.Numbers;
import io.millrace.common.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Asks for one page of a list, and works out from the reply which comes next. */
final class Pager {
  // Parsed JSON takes about this many times the room of its text.
  private static final int HEAP_PER_BYTE = 6;

  private final Feed feed;
  private final Paging paging;
  private final ApiClient client;

  Pager(Feed feed, ApiClient client) {
    this.feed = feed;
    this.paging = feed.read().paging();
    this.client = client;
  }

  Pointer first() {
    return new Pointer(paging.first(), null, 0);
  }

  Listing fetch(Pointer pointer, Variables range) throws InterruptedException {
    Variables asked = range.with("page", pointer.page());
    RequestTemplate template = feed.read().request();
    Request request =
        pointer.link() == null
            ? template.render(feed.home(), asked)
            : template.renderAt(pointer.link(), asked);
    Reply reply = client.fetch(request);
    if (reply.isEmpty()) {
      return new Listing(List.of(), null, reply.date(), 0);
    }
    Variables answered = reply.describe(asked);
    List<Object> records = records(reply, answered);
    Pointer next =
        next(
            pointer,
            reply,
            answered.with("last", records.isEmpty() ? null : records.get(records.size() - 1)),
            records.size());
    return new Listing(records, next, reply.date(), (long) HEAP_PER_BYTE * reply.body().size());
  }

  private List<Object> records(Reply reply, Variables variables) {
    Expression selector = feed.read().records();
    List<?> selected;
    try {
      selected = selector.all(reply.json(), variables);
    } catch (ExpressionException e) {
      throw noRecords(reply, e);
    }
    // `.orders` means the same as `.orders[]`.
    if (selected.size() == 1
        && selected.get(0) instanceof List<?> list
        && !selector.toString().endsWith("]")) {
      selected = list;
    }
    List<Object> records = new ArrayList<>(selected.size());
    for (Object record : selected) {
      if (record == null) {
        throw noRecords(reply, new IllegalArgumentException("`" + selector + "` gives null"));
      }
      records.add(record);
    }
    return records;
  }

  private static ConnectException noRecords(Reply reply, Exception cause) {
    String shape =
        reply.json() instanceof Map<?, ?> fields
            ? "has the keys " + fields.keySet()
            : "is " + Values.describe(reply.json());
    return new ConnectException("The records were not found in a reply that " + shape, cause);
  }

  private @Nullable Pointer next(Pointer pointer, Reply reply, Variables variables, int count) {
    long seen = pointer.seen() + count;
    Optional<Boolean> more = more(reply, variables, seen);
    if (more.equals(Optional.of(false))) {
      return null;
    }
    Pointer next =
        switch (paging.type()) {
          case NONE -> null;
          case PAGE ->
              count == 0 && more.isEmpty()
                  ? null
                  : new Pointer(Numbers.whole(requireNonNull(pointer.page())) + 1, null, seen);
          case OFFSET ->
              count == 0
                  ? null
                  : new Pointer(Numbers.whole(requireNonNull(pointer.page())) + count, null, seen);
          case TOKEN ->
              selectNext(reply, variables)
                  .map(token -> new Pointer(token, null, seen))
                  .orElse(null);
          case LINK ->
              (paging.next().isPresent()
                      ? selectNext(reply, variables).map(Values::text)
                      : reply.nextLink())
                  .map(link -> new Pointer(pointer.page(), resolve(reply, link), seen))
                  .orElse(null);
        };
    if (next == null && more.isPresent()) {
      throw new ConnectException(
          "The API says that more records follow the first " + seen + ", but gives no way to them");
    }
    return next;
  }

  /** Whether the reply says that more records follow; empty where it does not say. */
  private Optional<Boolean> more(Reply reply, Variables variables, long seen) {
    if (paging.more().isPresent()) {
      Object more = paging.more().get().one(reply.json(), variables);
      // A misspelt key gives null, which must not end the read on its first page.
      return Optional.ofNullable(more).map(value -> !value.equals(false));
    }
    // A total may be an estimate, so it can end a read but never demands another page.
    return paging
        .total()
        .map(total -> total.one(reply.json(), variables))
        .filter(total -> seen >= Numbers.whole(total))
        .map(total -> false);
  }

  private Optional<Object> selectNext(Reply reply, Variables variables) {
    return paging
        .next()
        .map(next -> next.one(reply.json(), variables))
        .filter(next -> !next.equals("") && !next.equals(false));
  }

  private static HttpUrl resolve(Reply reply, String link) {
    HttpUrl url = reply.url().resolve(link);
    if (url == null) {
      throw new ConnectException("The link to the next page is not an HTTP address");
    }
    return url;
  }
}
