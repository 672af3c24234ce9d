package io.millrace.source.api.sweep;

import static java.util.Objects.requireNonNull;

import io.millrace.common.adapter.Cursor;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list.
 *
 * @param entries can be streamed more than once
 * @param count how many places of the list the page takes up
 * @param next null on the last page
 * @param position an opaque cursor's next value, if the reply has one
 * @param isHole whether it is empty although its own total says otherwise
 * @param bytes the heap that the page would take if it were held whole
 */
public record Listing(
    Supplier<Stream<Entry>> entries,
    int count,
    Summary summary,
    @Nullable Pointer next,
    Optional<Long> total,
    Optional<Instant> serverTime,
    @Nullable Object position,
    long bytes,
    boolean isHole) {
  /** The ends of a page, and of the cursor values on it. All are null on an empty page. */
  public static final class Summary {
    @Nullable Entry first;
    @Nullable Entry last;
    @Nullable BigDecimal lowest;
    @Nullable BigDecimal highest;

    private final Cursor.Order order;

    public Summary(Cursor.Order order) {
      this.order = order;
    }

    /** Throws where the page is not in the order on which the algorithms rely. */
    public void add(Entry entry) {
      first = first == null ? entry : first;
      last = entry;
      BigDecimal value = entry.cursor();
      if (value == null) {
        return;
      }
      lowest = Extremes.lower(lowest, value);
      highest = Extremes.higher(highest, value);
      if (order != Cursor.Order.NONE && value.compareTo(requireNonNull(reached())) != 0) {
        throw new ConnectException(
            "The records are not in "
                + order.name().toLowerCase(Locale.ROOT)
                + " order of cursor.field, as the manifest says; sort them in the request, or set order to none");
      }
    }

    /** The last cursor value of an ordered page. */
    @Nullable BigDecimal reached() {
      return order == Cursor.Order.DESCENDING ? lowest : highest;
    }
  }
}
