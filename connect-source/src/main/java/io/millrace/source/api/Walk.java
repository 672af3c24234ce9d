package io.millrace.source.api;

import static java.util.Objects.requireNonNull;

import io.millrace.common.expression.Variables;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** One pass through the pages of one query, which notices an API that goes in circles. */
final class Walk {
  private final Pager pager;
  private final Variables range;
  private final Set<Object> visited = new HashSet<>();
  private @Nullable Pointer next;
  private List<Object> previous = List.of();

  Walk(Pager pager, Variables range, Pointer start) {
    this.pager = pager;
    this.range = range;
    this.next = start;
  }

  boolean hasNext() {
    return next != null;
  }

  Listing next() throws InterruptedException {
    Pointer pointer = requireNonNull(next);
    Object mark = pointer.link() != null ? pointer.link() : pointer.page();
    if (!visited.add(mark)) {
      throw new ConnectException(
          "The API gave the same next page twice, after "
              + pointer.seen()
              + " records; reading on would never end");
    }
    Listing listing = pager.fetch(pointer, range);
    if (listing.next() != null
        && listing.records().size() > 1
        && listing.records().equals(previous)) {
      throw new ConnectException(
          "The API gave the same records on two pages in a row; check the parameter that takes $page");
    }
    previous = listing.records();
    next = listing.next();
    return listing;
  }
}
