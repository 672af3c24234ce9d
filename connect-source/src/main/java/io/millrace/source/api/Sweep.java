package io.millrace.source.api;

import io.millrace.common.adapter.Cursor;
import io.millrace.common.adapter.CursorFormat;
import io.millrace.common.expression.Variables;
import io.millrace.source.task.Item;
import io.millrace.source.task.Page;
import io.millrace.source.task.Position;
import io.millrace.source.task.Reader;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Reads what changed since the watermark, less the lookback. The watermark moves when the sweep
 * ends, and never past the time at which it began: a record dated in the future hides no other.
 */
final class Sweep implements ApiReader.Strategy {
  private static final String START = "start";
  private static final String WATERMARK = "watermark";
  private static final String RECENT = "recent";

  private final Feed feed;
  private final Cursor cursor;
  private final Pager pager;
  private final Repeats repeats = new Repeats();

  Sweep(Feed feed, Cursor cursor, Pager pager) {
    this.feed = feed;
    this.cursor = cursor;
    this.pager = pager;
  }

  @Override
  public void read(Position from, Reader.Pages pages) throws InterruptedException {
    // An age such as 30d is stored as an instant, or a restart would move it.
    Optional<BigDecimal> start =
        from.values().isEmpty() ? feed.start() : from.get(START).map(cursor::parse);
    Position position = from.with(START, start.map(cursor::print).orElse(null));
    Optional<BigDecimal> watermark = from.get(WATERMARK).map(cursor::parse);
    Optional<BigDecimal> lowest =
        higher(start, watermark.map(mark -> mark.subtract(cursor.lookback())));
    Optional<BigDecimal> bound =
        Optional.of(Instant.now())
            .filter(now -> cursor.format().isTime())
            .map(CursorFormat::seconds);
    Variables range =
        feed.variables()
            .with("from", lowest.map(cursor::from).orElse(null))
            .with("to", bound.map(cursor.requestFormat()::write).orElse(null));
    repeats.restore(from.get(RECENT));
    pages.accept(new Page(List.of(), position, 0));

    Walk walk = new Walk(pager, range, pager.first());
    Optional<BigDecimal> highest = watermark;
    boolean passedLowest = false;
    while (walk.hasNext() && !passedLowest) {
      Listing listing = walk.next();
      bound =
          bound.map(
              local ->
                  listing.serverTime().map(CursorFormat::seconds).map(local::min).orElse(local));
      List<Item> items = new ArrayList<>();
      for (Object record : listing.records()) {
        Optional<BigDecimal> value =
            Optional.ofNullable(cursor.field().one(record, feed.variables()))
                .map(cursor.format()::read);
        highest = higher(highest, value);
        boolean old =
            value.isPresent() && lowest.isPresent() && value.get().compareTo(lowest.get()) < 0;
        passedLowest = old && cursor.order() == Cursor.Order.DESCENDING;
        if (!old && !repeats.isRepeat(record, value)) {
          items.add(ApiReader.item(feed, record));
        }
      }
      capped(highest, bound)
          .ifPresent(mark -> repeats.forgetBelow(mark.subtract(cursor.lookback())));
      pages.accept(new Page(items, position, listing.bytes()));
    }
    Position end =
        position
            .with(
                WATERMARK,
                higher(watermark, capped(highest, bound)).map(cursor::print).orElse(null))
            .with(RECENT, repeats.finish());
    pages.accept(new Page(List.of(), end, 0));
  }

  private static Optional<BigDecimal> capped(
      Optional<BigDecimal> value, Optional<BigDecimal> bound) {
    return value.map(number -> bound.map(number::min).orElse(number));
  }

  private static Optional<BigDecimal> higher(
      Optional<BigDecimal> left, Optional<BigDecimal> right) {
    return left.map(number -> right.map(number::max).orElse(number)).or(() -> right);
  }
}
