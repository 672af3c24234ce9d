package io.millrace.source.api.sweep;

import io.millrace.common.state.State;
import io.millrace.common.value.Fingerprint;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Walks shifting pages again and again, until one pass is known to have been complete.
 *
 * <p>A pass skips a record only if one that lay before it left its place. That one was either met,
 * and is then missing from the next pass or met twice in this one; or it arrived meanwhile, and
 * then pushed another to be met twice. So a pass without repeats is complete once the next has met
 * all its records again.
 */
final class Passes implements Walk {
  private static final int MOST_PASSES = 5;

  private final Query query;
  private int passes = 1;
  private PlainWalk walk;
  private LongStream.Builder met = LongStream.builder();
  private long sequence;
  private int pages;
  private int firstCount;

  // Of the pass before: its sorted identities, which of them were met again, and how it ended.
  private long[] before = {};
  private long sequenceBefore;
  private final BitSet confirmed = new BitSet();
  private @Nullable Step candidate;

  Passes(Query query) {
    this.query = query;
    this.walk = new PlainWalk(query, null);
  }

  @Override
  public Step next() throws InterruptedException {
    Step step = walk.next();
    long[] earlier = before;
    Predicate<Entry> isNew =
        entry ->
            earlier.length == 0
                || Arrays.binarySearch(earlier, query.identity().applyAsLong(entry)) < 0;
    State state = step.state();
    firstCount = pages++ == 0 ? step.listing().count() : firstCount;
    // One reply is a snapshot. Behind a page that was not full, there was nothing to skip.
    boolean isSnapshot =
        pages == 1
            || (pages == 2
                && step.listing().count() == 0
                && firstCount < query.tools().lister().pageSize());
    if (state == State.CAPPED || state == State.UNSETTLED || (state != State.MORE && isSnapshot)) {
      return new Step(step.listing(), isNew, state, null, step.reached());
    }
    step.listing().entries().get().mapToLong(query.identity()).distinct().forEach(this::meet);
    if (candidate != null && confirmed.cardinality() == before.length) {
      return new Step(step.listing(), isNew, candidate.state(), null, candidate.reached());
    }
    // A list that really holds a record twice has repeats in every pass, and the same ones.
    if (state != State.MORE && passes > 1 && sequence == sequenceBefore) {
      return new Step(step.listing(), isNew, state, null, step.reached());
    }
    boolean goesOn = state == State.MORE || beginPassAfter(step);
    return new Step(
        step.listing(),
        isNew,
        goesOn ? State.MORE : State.UNSETTLED,
        null,
        state == State.ENOUGH ? step.reached() : null);
  }

  private void meet(long identity) {
    met.add(identity);
    sequence = Fingerprint.of(sequence, identity);
    int index = Arrays.binarySearch(before, identity);
    if (index >= 0) {
      confirmed.set(index);
    }
  }

  private boolean beginPassAfter(Step last) {
    long[] all = met.build().sorted().toArray();
    before =
        IntStream.range(0, all.length)
            .filter(i -> i == 0 || all[i] != all[i - 1])
            .mapToLong(i -> all[i])
            .toArray();
    candidate = before.length == all.length ? last : null;
    confirmed.clear();
    sequenceBefore = sequence;
    sequence = 0;
    met = LongStream.builder();
    walk = new PlainWalk(query, null);
    pages = 0;
    return passes++ < MOST_PASSES;
  }
}
