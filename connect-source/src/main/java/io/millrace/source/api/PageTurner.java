package io.millrace.source.api;

import static java.util.Objects.requireNonNull;

import io.millrace.common.adapter.Paging;
import io.millrace.common.expression.Expression;
import io.millrace.common.expression.Variables;
import io.millrace.common.http.Reply;
import io.millrace.common.value.Numbers;
import io.millrace.common.value.Values;
import io.millrace.source.api.sweep.Pointer;
import java.util.Locale;
import java.util.Optional;
import okhttp3.HttpUrl;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Works out from a reply which page comes next, if any does. */
record PageTurner(Paging paging) {
  /** Null behind the last page. */
  @Nullable Pointer next(
      Pointer pointer, Reply reply, Variables variables, int count, Optional<Long> total) {
    long seen = pointer.seen() + count;
    // A misspelt key gives null, which must not end the read on its first page.
    Optional<Boolean> more =
        paging
            .more()
            .map(condition -> condition.one(reply.json(), variables))
            .map(PageTurner::isTrue);
    // A total may be an estimate, or change meanwhile, so it is no reason to stop following tokens.

    if (more.isPresent()
        ? !more.get()
        : isPositional() && total.filter(all -> seen >= all).isPresent()) {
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
              select(paging.next(), reply, variables)
                  .map(token -> new Pointer(token, null, seen))
                  .orElse(null);
          case LINK ->
              (paging.next().isPresent()
                      ? select(paging.next(), reply, variables).map(Values::text)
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

  String whyLast(int count) {
    if (paging.more().isPresent()) {
      return "paging.more no longer holds";
    }
    return switch (paging.type()) {
      case NONE -> "the read has no paging";
      case PAGE, OFFSET -> count == 0 ? "the page is empty" : "paging.total is reached";
      case TOKEN -> "paging.next gives no token";
      case LINK -> "there is no link to a next page";
    };
  }

  /** Whether the list ends here, before its own total. */
  boolean fallsShort(Pointer pointer, int count, int pageSize, long total) {
    return paging.type() == Paging.Type.NONE
        ? count < total
        : count == 0 && isPositional() && placesBefore(pointer, pageSize) < total;
  }

  /** An empty text and false count as nothing. */
  static Optional<Object> select(Optional<Expression> selector, Reply reply, Variables variables) {
    return selector
        .map(expression -> expression.one(reply.json(), variables))
        .filter(value -> !value.equals("") && !value.equals(false));
  }

  private boolean isPositional() {
    return paging.type() == Paging.Type.PAGE || paging.type() == Paging.Type.OFFSET;
  }

  private long placesBefore(Pointer pointer, int pageSize) {
    long steps =
        Numbers.whole(requireNonNull(pointer.page()))
            - Numbers.whole(requireNonNull(paging.first()));
    return paging.type() == Paging.Type.PAGE ? steps * pageSize : steps;
  }

  // XML has only text, and some APIs say 0 and 1.
  private static boolean isTrue(Object more) {
    return switch (Values.text(more).toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0", "" -> false;
      default ->
          throw new ConnectException(
              "paging.more gives " + Values.describe(more) + ", which is neither true nor false");
    };
  }

  private static String resolve(Reply reply, String link) {
    HttpUrl url = reply.url().resolve(link);
    if (url == null) {
      throw new ConnectException("The link to the next page is not an HTTP address");
    }
    return url.toString();
  }
}
