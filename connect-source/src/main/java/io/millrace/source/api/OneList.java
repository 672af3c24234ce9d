package io.millrace.source.api;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.value.Footprint;
import io.millrace.source.api.sweep.Entry;
import io.millrace.source.api.sweep.Output;
import io.millrace.source.api.sweep.Strategy;
import io.millrace.source.task.Item;
import io.millrace.source.task.Page;
import io.millrace.source.task.Position;
import io.millrace.source.task.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads one list by its strategy, and hands its records on in pages of a bounded size. */
record OneList(Strategy strategy, Shaper shaper, Supplier<Scope> scope, Runnable whenSent)
    implements Pipeline {
  private static final long LARGE_PAGE_BYTES = 8 << 20;
  private static final long PART_BYTES = 2 << 20;
  // How large a detail is shows only once it is here.
  private static final int DETAILS_IN_A_PART = 100;

  @Override
  public void check(Position position) {
    strategy.check(position);
  }

  @Override
  public Position read(Position from, Reader.Pages pages) throws InterruptedException {
    return strategy.read(from, new Parts(from, pages));
  }

  private final class Parts implements Output {
    private final Reader.Pages pages;
    private final List<Entry> part = new ArrayList<>();
    private Position position;
    private long partBytes;

    Parts(Position position, Reader.Pages pages) {
      this.position = position;
      this.pages = pages;
    }

    @Override
    public void accept(Stream<Entry> entries, long bytes, Position after)
        throws InterruptedException {
      boolean isLarge = bytes > LARGE_PAGE_BYTES;
      int most =
          shaper
              .shaping()
              .detail()
              .map(detail -> Math.max(DETAILS_IN_A_PART, detail.batch()))
              .orElse(Integer.MAX_VALUE);
      try (entries) {
        entries
            .filter(entry -> !entry.hidden())
            .forEach(
                entry -> {
                  if (partBytes > PART_BYTES || part.size() == most) {
                    sendPart();
                  }
                  part.add(entry);
                  partBytes += isLarge ? Footprint.of(entry.record()) : 0;
                });
      } catch (CancellationException e) {
        throw new InterruptedException();
      }
      send(after, isLarge ? partBytes : bytes);
      whenSent.run();
    }

    @Override
    public void gap(String what) throws InterruptedException {
      pages.gap(what);
    }

    @Override
    public void shortfall(String what) throws InterruptedException {
      pages.shortfall(what);
    }

    @Override
    public void unsettled(String what) {
      pages.unsettled(what);
    }

    // A stream's action cannot throw the checked exception.
    private void sendPart() {
      try {
        send(requireNonNullElse(part.get(part.size() - 1).position(), position), partBytes);
      } catch (InterruptedException e) {
        throw new CancellationException();
      }
    }

    private void send(Position after, long bytes) throws InterruptedException {
      List<Item> items = shaper.items(part, scope.get());
      if (items.size() < part.size()) {
        pages.passedOver("a record that is listed has no detail");
      }
      long details =
          shaper.shaping().detail().isPresent()
              ? items.stream().mapToLong(item -> Footprint.of(item.value().value())).sum()
              : 0;
      part.clear();
      partBytes = 0;
      position = after;
      pages.accept(new Page(items, after, bytes + details));
    }
  }
}
