package io.millrace.source.api.sweep;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.common.adapter.Cursor;
import io.millrace.common.adapter.CursorFormat;
import io.millrace.source.task.Position;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Works off the windows of one sweep, several at a time, and keeps its state safe to store. */
final class Slices {
  /** A ceiling that keeps the watermark where it is. */
  static final BigDecimal BEFORE_ALL = BigDecimal.valueOf(-62_135_596_800L);

  // Each takes about 80 bytes of the offset.
  private static final int MOST_WINDOWS_AT_ONCE = 32;
  private static final int MOST_GAPS = 1000;

  private final Tools tools;
  private final Cutter cutter;
  private final Cursor cursor;
  private final boolean isLog;
  private final Repeats repeats;
  private final Output output;
  private final Instant began;
  private final List<Slot> slots = new ArrayList<>();
  private SweepState state;
  private long pageBytes;
  private int gaps;
  private boolean isHeldBack;

  /** A window in the order of the range, and the page that is on its way for it. */
  private static final class Slot {
    private Window window;
    private @Nullable Slice slice;
    private @Nullable FutureTask<Slice.Progress> page;

    Slot(Window window) {
      this.window = window;
    }
  }

  Slices(
      Tools tools, Cutter cutter, boolean isLog, Repeats repeats, SweepState state, Output output) {
    this.tools = tools;
    this.cutter = cutter;
    this.cursor = cutter.cursor();
    this.isLog = isLog;
    this.repeats = repeats;
    this.state = state;
    this.output = output;
    this.began = tools.clock().instant();
    // A stored ceiling does not say whether an unsettled window lowered it.
    this.isHeldBack =
        state.ceiling() != null
            && state
                    .ceiling()
                    .compareTo(requireNonNullElse(state.windows().get(0).from(), BEFORE_ALL))
                < 0;
    state.windows().forEach(window -> slots.add(new Slot(window)));
  }

  SweepState run() throws InterruptedException {
    try {
      output.moveTo(state.position(cursor));
      for (int turn = 0; !slots.isEmpty(); turn++) {
        int index = turn % startPages();
        take(index, Ahead.finish(requireNonNull(slots.get(index).page)));
      }
      return state;
    } finally {
      for (Slot slot : slots) {
        if (slot.page != null && !slot.page.cancel(true) && slot.slice != null) {
          slot.slice.cancel();
        }
      }
    }
  }

  /** Asks for the next page of as many windows as may be read at once, and says how many. */
  private int startPages() {
    int width =
        isLog || state.ceiling() == null
            ? 1
            : Math.min(MOST_WINDOWS_AT_ONCE, tools.ahead().widthFor(pageBytes));
    for (int i = 0; i < Math.min(width, slots.size()); i++) {
      Slot slot = slots.get(i);
      if (slot.slice == null) {
        List<Window> parts = cutter.withinMaximum(slot.window);
        if (parts.size() > 1) {
          slot.window = parts.get(0);
          slots.add(i + 1, new Slot(parts.get(1)));
        }
        slot.slice = new Slice(tools, cutter, isLog, slot.window);
      }
      if (slot.page == null) {
        Slice slice = slot.slice;
        boolean maySplit =
            !isLog
                && slots.size()
                    < Math.min(MOST_WINDOWS_AT_ONCE, tools.ahead().widthFor(pageBytes))
                        - slots.size()
                        + 1;
        slot.page = tools.ahead().startPage(pageBytes, () -> slice.step(maySplit));
      }
    }
    return Math.min(width, slots.size());
  }

  private void take(int index, Slice.Progress progress) throws InterruptedException {
    Slot slot = slots.get(index);
    Window window = slot.window;
    Listing listing = progress.listing();
    pageBytes = Math.max(pageBytes, listing.bytes());
    BigDecimal ceiling = ceiling(progress);
    if (progress.trouble() == Walk.State.UNSETTLED) {
      ceiling = Extremes.lower(ceiling, requireNonNullElse(window.from(), BEFORE_ALL));
      isHeldBack = true;
    }
    Position before = state.position(cursor);
    slot.page = null;
    if (progress.goesOn()) {
      slot.window = progress.rest().get(0);
    } else {
      replace(index, progress);
    }
    state =
        state.with(
            Extremes.higher(state.highest(), listing.summary().highest),
            ceiling,
            slots.stream().map(each -> each.window).toList());
    // The next page is on its way while this one is converted.
    if (!slots.isEmpty()) {
      startPages();
    }
    BigDecimal comesAgain =
        Optional.ofNullable(Extremes.lower(state.highest(), ceiling))
            .map(mark -> mark.subtract(cursor.lookback()))
            .orElse(null);
    // With no window left, the sweep's own end must be what moves the position.
    boolean moves = progress.trouble() == null && !slots.isEmpty();
    output.accept(
        progress.entries().filter(entry -> !entry.hidden() && repeats.isNew(entry, comesAgain)),
        progress.bytes(),
        moves ? state.position(cursor) : before);
    report(progress.trouble(), window);
  }

  private void replace(int index, Slice.Progress progress) {
    Window window = slots.remove(index).window;
    List<Window> rest = isChasing(progress) ? List.of() : progress.rest();
    slots.addAll(index, rest.stream().map(Slot::new).toList());
    boolean hidesUndated =
        window.kind() == Window.Kind.RANGE
            && window.from() == null
            && !rest.isEmpty()
            && rest.stream().allMatch(part -> part.from() != null);
    if (hidesUndated && cursor.nullable() && !isLog) {
      slots.add(new Slot(new Window(Window.Kind.UNDATED, null, window.to(), null)));
    }
  }

  /**
   * A busy API always has one more record, and those behind the bound belong to the next sweep.
   * Only full pages that are dated in the future are read on, as no sweep would soon get to them.
   */
  private boolean isChasing(Slice.Progress progress) {
    BigDecimal reached = progress.proven();
    BigDecimal bound = state.bound();
    if (reached == null || bound == null || reached.compareTo(bound) <= 0) {
      return false;
    }
    return progress.listing().count() < tools.lister().pageSize()
        || reached.compareTo(CursorFormat.seconds(tools.clock().instant())) <= 0;
  }

  /** A value that the API's own clock or counter had reached before anything could be missed. */
  private @Nullable BigDecimal ceiling(Slice.Progress progress) {
    BigDecimal ceiling = state.ceiling();
    if (!cursor.format().isTime()) {
      BigDecimal first =
          ceiling != null
              ? ceiling
              : requireNonNullElse(
                  Extremes.higher(state.highest(), progress.listing().summary().highest),
                  BEFORE_ALL);
      // A late record may have turned up on an earlier page, by however much the later ones lead.
      return isHeldBack || cursor.lookback().signum() > 0
          ? first
          : Extremes.higher(first, progress.proven());
    }
    if (ceiling != null) {
      return ceiling;
    }
    Duration elapsed = Duration.between(began, tools.clock().instant());
    return Extremes.lower(
        state.bound(),
        progress
            .listing()
            .serverTime()
            .map(time -> CursorFormat.seconds(time.minus(elapsed)))
            .orElse(null));
  }

  private void report(Walk.@Nullable State trouble, Window window) throws InterruptedException {
    if (trouble == null) {
      return;
    }
    String place =
        window.kind() == Window.Kind.UNDATED
            ? "without a value at cursor.field"
            : "from "
                + (window.from() == null ? "the start" : cursor.print(window.from()))
                + (window.to() == null ? "" : " to " + cursor.print(window.to()));
    if (trouble == Walk.State.UNSETTLED) {
      output.unsettled(
          "The records "
              + place
              + " kept shifting, or had an empty page below their total, so the next run reads them again");
    } else if (window.kind() == Window.Kind.UNDATED) {
      // Most lists have none, so this must not stop every long first load.
      output.shortfall(
          "Any records "
              + place
              + " behind the first "
              + tools.paging().reach()
              + " of the list are out of reach; if there are none, set cursor.nullable to false");
    } else if (state.start() != null
        && state.watermark() == null
        && cutter.reachesBackOnlyByPaging()) {
      output.shortfall(
          "The API does not reach back to the start, "
              + cursor.print(state.start())
              + ": it lists only its newest records, about "
              + tools.paging().reach()
              + " of them");
    } else if (++gaps <= MOST_GAPS) {
      output.gap(
          "More records "
              + place
              + " than the "
              + tools.paging().reach()
              + " that one query can reach share a value, or cannot be told apart by the request's filter");
    } else {
      throw new ConnectException(
          "The limit of "
              + MOST_GAPS
              + " gaps in one run is passed; check that the API honours $from and $to");
    }
  }
}
