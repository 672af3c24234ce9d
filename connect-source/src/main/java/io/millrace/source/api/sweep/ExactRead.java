package io.millrace.source.api.sweep;

import static java.util.Objects.requireNonNull;

import io.millrace.common.adapter.Cursor;
import io.millrace.common.value.Numbers;
import io.millrace.source.task.Position;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * Reads by a number that rises with every record. Each record is then its own position, which is
 * what exactly-once needs. It always asks for the first page above the last record, so that no page
 * can shift.
 */
public final class ExactRead implements Strategy {
  private final Tools tools;
  private final Cursor cursor;
  private final Optional<BigDecimal> start;

  public ExactRead(Tools tools, Cursor cursor, Optional<BigDecimal> start) {
    this.tools = tools;
    this.cursor = cursor;
    this.start = start;
  }

  @Override
  public void check(Position position) {
    position.allow(SweepState.WATERMARK);
    position.get(SweepState.WATERMARK, Numbers::whole);
  }

  @Override
  public Position read(Position from, Output output) throws InterruptedException {
    Position position = from;
    while (true) {
      Optional<BigDecimal> lowest =
          position
              .get(SweepState.WATERMARK, cursor::parse)
              .map(BigDecimal.ONE::add)
              .or(() -> start);
      Query query =
          new Query(
              tools,
              new Lister.Bounds(lowest.map(cursor::from).orElse(null), null, null),
              listing -> isAtLeast(listing.summary().highest, lowest),
              Entry::identity);
      Walk walk = new PlainWalk(query, null);
      Walk.Step step = walk.next();
      while (step.state() == Walk.State.MORE) {
        check(step.listing());
        step = walk.next();
      }
      check(step.listing());
      position =
          isAtLeast(step.reached(), lowest) ? behind(requireNonNull(step.reached())) : position;
      output.accept(
          step.entries()
              .filter(entry -> isAtLeast(entry.cursor(), lowest))
              .map(entry -> entry.at(behind(requireNonNull(entry.cursor())))),
          step.listing().bytes(),
          position);
      if (step.state() == Walk.State.CAPPED) {
        output.gap("The API lists only records below $from, up to its cap");
      }
      if (step.state() == Walk.State.UNSETTLED) {
        output.unsettled("The API gave an empty page, although its total says otherwise");
      }
      if (step.state() != Walk.State.ENOUGH) {
        return position;
      }
    }
  }

  private static void check(Listing listing) {
    Set<Long> values = new HashSet<>();
    listing
        .entries()
        .get()
        .filter(entry -> !entry.hidden())
        .forEach(
            entry -> {
              if (entry.cursor() == null || !values.add(Numbers.whole(entry.cursor()))) {
                throw new ConnectException(
                    "The cursor is declared unique, but the record "
                        + entry.id()
                        + " has no value of its own");
              }
            });
  }

  private Position behind(BigDecimal value) {
    return Position.START.with(SweepState.WATERMARK, cursor.print(value));
  }

  private static boolean isAtLeast(@Nullable BigDecimal value, Optional<BigDecimal> lowest) {
    return value != null && lowest.map(bound -> value.compareTo(bound) >= 0).orElse(true);
  }
}
