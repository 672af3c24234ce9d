package io.millrace.source.api.sweep;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.adapter.Paging;
import io.millrace.common.state.State;
import io.millrace.common.value.Fingerprint;
import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Follows each page to the next. That is complete only where pages cannot shift. */
final class PlainWalk implements Walk {
  // Records that arrive at the front can push the same page back several times.
  private static final int SAME_PAGES_THAT_PROVE_A_LOOP = 20;

  private final Query query;
  private final Set<Long> visited = new HashSet<>();
  private Pointer pointer;
  private @Nullable Entry previousLast;
  private int samePages;

  PlainWalk(Query query, @Nullable Pointer resume) {
    this.query = query;
    this.pointer = resume == null ? query.first() : resume;
  }

  @Override
  public Step next() throws InterruptedException {
    if (!visited.add(Fingerprint.of(pointer.link() != null ? pointer.link() : pointer.page()))) {
      throw new ConnectException(
          "The API gave the same next page twice, after "
              + pointer.seen()
              + " records; reading on would never end");
    }
    Listing listing = query.fetch(pointer);
    Entry last = listing.summary().last;
    // Empty pages that carry fresh tokens do get on; empty numbered ones do not.
    boolean isSame =
        last == null
            ? previousLast == null && query.tools().paging().type() == Paging.Type.PAGE
            : last.equals(previousLast);
    samePages = isSame ? samePages + 1 : 0;
    previousLast = last;
    if (samePages == SAME_PAGES_THAT_PROVE_A_LOOP) {
      throw ignoresPage();
    }
    State state = query.stateAfter(listing, pointer.seen() + listing.count());
    pointer = requireNonNullElse(listing.next(), pointer);
    return new Step(listing, entry -> true, state, listing.next(), listing.summary().reached());
  }

  static ConnectException ignoresPage() {
    return new ConnectException(
        "The API gives the same records on page after page; check paging.more, and the parameter that takes $page");
  }
}
