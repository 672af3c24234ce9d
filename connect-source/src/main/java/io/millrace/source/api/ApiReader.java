package io.millrace.source.api;

import io.millrace.common.adapter.Accounts;
import io.millrace.common.http.ApiRefusal;
import io.millrace.common.http.Verdict;
import io.millrace.common.sql.Destination;
import io.millrace.source.api.sweep.Strategy;
import io.millrace.source.api.sweep.Sweep;
import io.millrace.source.task.Item;
import io.millrace.source.task.Page;
import io.millrace.source.task.Position;
import io.millrace.source.task.Reader;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.ConnectException;

/** Reads one feed. */
final class ApiReader implements Reader {

  private static final String ETAG = "etag";

  private final Feed feed;
  private final Plan plan;
  private final boolean isCompared;
  private final Runnable closer;
  private Pipeline pipeline;

  ApiReader(Feed feed, Plan plan, boolean isCompared, Runnable closer) {
    this.feed = feed;
    this.plan = plan;
    this.isCompared = isCompared;
    this.closer = closer;
    this.pipeline = plan.pipeline();
  }

  void check(Position position) {
    pipeline.check(position.with(ETAG, (String) null));
  }

  @Override
  public Map<String, String> partition() {
    return feed.partition();
  }

  @Override
  public Destination destination() {
    return new Destination(
        feed.topic(),
        feed.account().isEmpty() ? Map.of() : Map.of(Accounts.HEADER, feed.account()),
        feed.read().schema());
  }

  @Override
  public void read(Position from, Pages pages) throws InterruptedException {
    Pages selected = Pipeline.relay(pages, page -> pages.accept(select(page)));
    try {
      plan.discover();
      AtomicBoolean unsettled = new AtomicBoolean();
      run(from, Pipeline.noting(selected, unsettled));
      // What is in doubt must not be taken for a repeat when it is read again.
      pipeline = unsettled.get() ? plan.pipeline() : pipeline;
      pages.endSnapshot();
    } catch (RuntimeException e) {
      // What it remembers as delivered may not have been.
      pipeline = plan.pipeline();
      throw e instanceof Pages.Rewind
          ? e
          : new ConnectException("Cannot read " + feed.endpoint(), e);
    }
  }

  @Override
  public Optional<Instant> timeOf(Position position) {
    // A watermark that is a time is stored as an instant, whatever the API's format.
    return Sweep.watermark(position)
        .or(() -> Sweep.watermark(position.under(LoadThenChanges.CHANGES)))
        .map(Instant::parse);
  }

  @Override
  public void close() {
    closer.run();
  }

  private void run(Position from, Pages pages) throws InterruptedException {
    // Change detection needs each record even of a list that has not changed.
    plan.conditional().beginRun(isCompared ? Optional.empty() : from.get(ETAG));
    Position end;
    try {
      end =
          readFrom(from.with(ETAG, (String) null), pages)
              .with(ETAG, isCompared ? null : plan.conditional().validator());
    } catch (Conditional.NotModified e) {
      end = from;
    } catch (ApiRefusal e) {
      if (e.action() != Verdict.Action.SKIP) {
        throw e;
      }
      pages.unsettled("Skipped " + feed.endpoint() + " for this run: " + e.getMessage());
      return;
    } catch (Strategy.Expired e) {
      pages.gap(e.getMessage() + ", so what happened since is out of reach");
      pipeline = plan.pipeline();
      end = readFrom(Position.START, pages);
    }
    pages.accept(new Page(List.of(), end, 0));
  }

  private Position readFrom(Position from, Pages pages) throws InterruptedException {
    return pipeline.read(from.values().isEmpty() ? plan.origin() : from, pages);
  }

  private Page select(Page page) {
    if (feed.selection().keepsAll() && feed.signals().isEmpty()) {
      return page;
    }
    List<Item> items = page.items().stream().map(this::select).flatMap(Optional::stream).toList();
    return new Page(items, page.position(), page.bytes());
  }

  private Optional<Item> select(Item item) {
    Object record = item.value().value();
    if (item.problem() != null) {
      return Optional.of(item);
    }
    if (record == null) {
      return Optional.of(feed.signals().map(signals -> signals.tombstone(item)).orElse(item));
    }
    try {
      return Optional.ofNullable(feed.selection().sieve().apply(record))
          .map(
              kept ->
                  feed.signals()
                      .map(signals -> signals.of(item, kept))
                      .orElseGet(() -> item.withValue(new SchemaAndValue(null, kept))));
    } catch (IllegalArgumentException e) {
      return Optional.of(item.unreadable("filter: " + e.getMessage()));
    }
  }
}
