package io.millrace.source.api.sweep;

import io.millrace.common.value.Fingerprint;
import io.millrace.source.task.Position;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * One item of a list, as the API sent it.
 *
 * @param hidden whether the selector dropped it: it is not delivered, but takes up a place
 * @param problem why it cannot be delivered, if it cannot
 * @param position the exact position behind it, where there is one
 */
public record Entry(
    Object record,
    @Nullable String id,
    @Nullable BigDecimal cursor,
    boolean hidden,
    @Nullable String problem,
    @Nullable Position position) {
  long identity() {
    return Fingerprint.of(id != null ? id : record);
  }

  /** Differs from before once the record has moved in a list that is ordered by its cursor. */
  long place() {
    return cursor == null
        ? identity()
        : Fingerprint.of(identity(), cursor.stripTrailingZeros().hashCode());
  }

  Entry at(Position exact) {
    return new Entry(record, id, cursor, hidden, problem, exact);
  }
}
