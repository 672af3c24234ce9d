package io.millrace.source.api.sweep;

import static java.util.Objects.requireNonNull;

import io.millrace.common.state.State;
import io.millrace.common.value.Numbers;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Walks offset pages that overlap by one record. A page that begins with a record met before leaves
 * no room for a skipped one, whenever it was fetched; so pages are fetched ahead and concurrently.
 * Where a page begins elsewhere, the list has shrunk, and the walk steps back until one joins.
 */
final class OverlapWalk implements Walk {
  private static final int PAGES_REMEMBERED = 4;
  private static final int MOST_PAGES_WITHOUT_NEWS = 100;

  private final Query query;
  private final long base;
  private final Deque<Set<Long>> recent = new ArrayDeque<>();
  private final Map<Long, FutureTask<Listing>> early = new HashMap<>();
  private long offset;
  private @Nullable Long boundary;
  private long stepBack;
  private int depth;
  private int readyInARow;
  private int withoutNews;
  private boolean probing;
  private @Nullable Walk fallback;

  OverlapWalk(Query query, @Nullable Pointer resume) {
    this.query = query;
    this.base = Numbers.whole(requireNonNull(query.first().page()));
    this.offset = resume == null ? 0 : resume.seen();
    this.boundary = resume == null ? null : resume.boundary();
  }

  @Override
  public Step next() throws InterruptedException {
    if (fallback != null) {
      return fallback.next();
    }
    FutureTask<Listing> started = early.remove(offset);
    adjustDepth(started != null && started.isDone());
    Listing listing = started == null ? fetch(offset) : Ahead.finish(started);
    Set<Long> identities =
        listing.entries().get().mapToLong(query.identity()).boxed().collect(Collectors.toSet());
    if (probing) {
      return afterProbe(listing);
    }
    return joins(listing, identities) ? advance(listing, identities) : retreat(listing);
  }

  @Override
  public void cancel() {
    early.values().forEach(task -> task.cancel(true));
    early.clear();
    depth = 0;
  }

  private boolean joins(Listing listing, Set<Long> identities) {
    Entry first = listing.summary().first;
    return offset == 0
        || (boundary != null && identities.contains(boundary))
        || (first != null && isIn(recent, query.identity().applyAsLong(first)));
  }

  private Step advance(Listing listing, Set<Long> identities) {
    List<Set<Long>> known = List.copyOf(recent);
    boolean hasNews = !identities.stream().allMatch(identity -> isIn(known, identity));
    withoutNews = hasNews ? 0 : withoutNews + 1;
    if (withoutNews == MOST_PAGES_WITHOUT_NEWS) {
      throw PlainWalk.ignoresPage();
    }
    recent.addLast(identities);
    if (recent.size() > PAGES_REMEMBERED) {
      recent.removeFirst();
    }
    boundary = null;
    stepBack = 0;
    State state = query.stateAfter(listing, offset + listing.count());
    Entry last = listing.summary().last;
    Pointer resume =
        last == null
            ? null
            : pointer(offset + listing.count() - 1, query.identity().applyAsLong(last));
    // A page that is nothing but the overlap is the last, unless the API gives one record a page.
    probing = listing.count() == 1;
    offset += Math.max(1, listing.count() - 1);
    if (state == State.MORE
        && listing.count() > 1
        && listing.count() == query.tools().lister().pageSize()) {
      fetchAhead(listing);
    } else {
      cancel();
    }
    return new Step(
        listing,
        entry -> !isIn(known, query.identity().applyAsLong(entry)),
        state,
        resume,
        listing.summary().reached());
  }

  private Step afterProbe(Listing listing) {
    probing = false;
    if (query.tools().lister().pageSize() > 1) {
      // Something has arrived since; it is read with a proper overlap.
      offset -= 1;
      return new Step(
          listing,
          entry -> false,
          listing.count() == 0 && !listing.isHole() ? State.DONE : State.MORE,
          null,
          null);
    }
    fallback = new Passes(query);
    return new Step(listing, entry -> false, State.MORE, null, null);
  }

  private Step retreat(Listing listing) {
    cancel();
    stepBack = Math.max(2 * stepBack, Math.max(1, query.tools().lister().pageSize() / 2));
    offset = Math.max(0, offset - stepBack);
    return new Step(
        listing,
        entry -> false,
        ++withoutNews < MOST_PAGES_WITHOUT_NEWS ? State.MORE : State.UNSETTLED,
        null,
        null);
  }

  /**
   * The lookahead grows by a page whenever one had to be waited for, so it never wastes more
   * requests than were needed. It shrinks while pages are ready early: parsed pages that wait only
   * make work for the garbage collector.
   */
  private void adjustDepth(boolean wasReady) {
    readyInARow = wasReady ? readyInARow + 1 : 0;
    if (!wasReady) {
      depth++;
    } else if (readyInARow > depth && depth > 1) {
      depth--;
      readyInARow = 0;
    }
  }

  private void fetchAhead(Listing listing) {
    Ahead ahead = query.tools().ahead();
    long end =
        Math.min(
            listing.total().orElse(Long.MAX_VALUE),
            query.tools().paging().cap() - listing.count() + 1);
    long page = offset;
    depth = Math.min(Math.max(1, depth), ahead.widthFor(listing.bytes()));
    for (int i = depth; i > 0 && page < end; i--) {
      early.computeIfAbsent(page, at -> ahead.startPage(listing.bytes(), () -> fetch(at)));
      page += listing.count() - 1;
    }
  }

  private Listing fetch(long at) throws InterruptedException {
    return query.fetch(pointer(at, null));
  }

  private Pointer pointer(long at, @Nullable Long repeats) {
    return new Pointer(base + at, null, at, repeats);
  }

  private static boolean isIn(Collection<Set<Long>> pages, long identity) {
    for (Set<Long> page : pages) {
      if (page.contains(identity)) {
        return true;
      }
    }
    return false;
  }
}
