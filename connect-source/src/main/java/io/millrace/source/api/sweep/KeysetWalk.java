package io.millrace.source.api.sweep;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.expression.Expression;
import io.millrace.common.expression.Variables;
import io.millrace.common.state.State;
import io.millrace.common.value.Values;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * Walks records that share one cursor value in the order of their ids, through {@code $after_id}.
 */
final class KeysetWalk implements Walk {
  private final Query query;
  private final Expression tiebreak;
  private final Predicate<Entry> isTie;
  private final Set<Object> visited = new HashSet<>();
  private Object after;
  private boolean metOthers;
  private @Nullable Pointer pastEmptyPage;

  KeysetWalk(Query query, Expression tiebreak, Predicate<Entry> isTie, Object after) {
    this.query = query;
    this.tiebreak = tiebreak;
    this.isTie = isTie;
    this.after = after;
  }

  /** An id below all that are like this record's. */
  static Object beforeAll(Expression tiebreak, Entry sample) {
    return Values.text(id(tiebreak, sample)).matches("\\d+") ? -1L : "";
  }

  @Override
  public Step next() throws InterruptedException {
    Listing listing =
        query
            .tools()
            .lister()
            .fetch(
                requireNonNullElse(pastEmptyPage, query.first()),
                new Lister.Bounds(query.bounds().from(), query.bounds().to(), after));
    Entry last = listing.summary().last;
    pastEmptyPage = last == null ? listing.next() : null;
    // An API that orders by value and then id lists later records too, and so comes round again.
    metOthers |= last != null && !isTie.test(last);
    boolean isDone = listing.next() == null && listing.count() < query.tools().paging().cap();
    if (!isDone && last != null) {
      after = id(tiebreak, last);
      isDone = !visited.add(after);
      if (isDone && !metOthers) {
        throw new ConnectException(
            "The API gave the id "
                + after
                + " again behind $after_id; with that set, it must list records in the order of their ids");
      }
    }
    return new Step(
        listing,
        entry -> true,
        isDone ? State.DONE : State.MORE,
        new Pointer(after, null, 0),
        null);
  }

  private static Object id(Expression tiebreak, Entry entry) {
    Object id = tiebreak.one(entry.record(), Variables.NONE);
    if (id == null) {
      throw new ConnectException("A record has nothing at the tiebreak `" + tiebreak + "`");
    }
    return id;
  }
}
