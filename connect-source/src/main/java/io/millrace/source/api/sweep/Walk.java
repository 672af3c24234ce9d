package io.millrace.source.api.sweep;

import io.millrace.common.adapter.Paging;
import java.math.BigDecimal;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Goes through the pages of one query, one request at a time. */
interface Walk {
  Step next() throws InterruptedException;

  /** Gives up on what was started early. */
  default void cancel() {}

  enum State {
    MORE,
    /** Every record that stood still in the list meanwhile has been met. */
    DONE,
    /** The same holds for the list up to {@link Step#reached}. */
    ENOUGH,
    /** The API lets no query go further. */
    CAPPED,
    /** The list would not hold still for long enough to tell, or a page of it stayed empty. */
    UNSETTLED
  }

  /**
   * One page.
   *
   * @param isNew false for the records that this walk is sure to have given before
   * @param resume where a later walk may go on from and still be complete; null for the start
   */
  record Step(
      Listing listing,
      Predicate<Entry> isNew,
      State state,
      @Nullable Pointer resume,
      @Nullable BigDecimal reached) {
    Stream<Entry> entries() {
      return listing.entries().get().filter(isNew);
    }
  }

  /**
   * The cheapest walk that is complete under the query's paging.
   *
   * @param keepsOrder whether records that do not change keep their order from request to request
   */
  static Walk of(Query query, boolean keepsOrder, @Nullable Pointer resume) {
    Paging paging = query.tools().paging();
    return new Restarts(
        resume,
        from -> {
          if (paging.stable()) {
            return new PlainWalk(query, from);
          }
          return paging.type() == Paging.Type.OFFSET && keepsOrder
              ? new OverlapWalk(query, from)
              : new Passes(query);
        });
  }
}
