package io.millrace.source.api;

import io.millrace.common.adapter.Adapter;
import io.millrace.common.adapter.Cursor;
import io.millrace.common.adapter.OpaqueCursor;
import io.millrace.common.adapter.Read;
import io.millrace.common.expression.Variables;
import io.millrace.common.format.Layout;
import io.millrace.common.format.SpooledRecords;
import io.millrace.common.http.Reply;
import io.millrace.common.task.Previewable;
import io.millrace.common.value.Footprint;
import io.millrace.common.value.Numbers;
import io.millrace.source.api.sweep.Entry;
import io.millrace.source.api.sweep.Lister;
import io.millrace.source.api.sweep.Listing;
import io.millrace.source.api.sweep.Pointer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okio.ByteString;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks for one page of a list, through a request or a Java adapter. */
final class Pager implements Lister {
  // Parsed JSON takes about this many times the room of its text.
  static final int HEAP_PER_BYTE = 6;

  private static final Logger TRACE = LoggerFactory.getLogger(Previewable.TRACE);
  private static final int ASKS_FOR_A_HOLE = 3;

  private final String endpoint;
  private final Read read;
  private final PageTurner turner;
  private final Requests requests;
  private final Optional<Adapter> adapter;
  private final Supplier<Scope> scope;
  private final AtomicInteger pageSize;

  Pager(
      String endpoint,
      Read read,
      Requests requests,
      Optional<Adapter> adapter,
      Supplier<Scope> scope,
      AtomicInteger pageSize) {
    this.endpoint = endpoint;
    this.read = read;
    this.turner = new PageTurner(read.paging());
    this.requests = requests;
    this.adapter = adapter;
    this.scope = scope;
    this.pageSize = pageSize;
  }

  @Override
  public int pageSize() {
    return pageSize.get();
  }

  @Override
  public Listing fetch(Pointer pointer, Bounds bounds) throws InterruptedException {
    Listing listing = fetchOnce(pointer, bounds);
    for (int asked = 1; listing.isHole() && asked < ASKS_FOR_A_HOLE; asked++) {
      // This deletes the file of a large reply.
      listing.entries().get().close();
      listing = fetchOnce(pointer, bounds);
    }
    return listing;
  }

  private Listing fetchOnce(Pointer pointer, Bounds bounds) throws InterruptedException {
    Scope asked =
        scope
            .get()
            .with("page", pointer.page())
            .with("from", bounds.from())
            .with("to", bounds.to())
            .with("after_id", bounds.afterId());
    Reply reply = read.inJava().isPresent() ? askAdapter(asked) : ask(pointer, asked.variables());
    Listing.Summary summary =
        new Listing.Summary(
            read.cursor()
                .filter(byValue -> bounds.afterId() == null)
                .map(Cursor::order)
                .orElse(Cursor.Order.NONE));
    if (reply.json() == null && reply.isEmpty()) {
      return new Listing(
          Stream::empty, 0, summary, null, Optional.empty(), reply.date(), null, 0, false);
    }
    Entries finder = new Entries(read, reply.describe(asked.variables()));
    List<?> items = finder.items(reply);
    int count = items.size();
    pageSize.accumulateAndGet(count, Math::max);
    Supplier<Stream<Entry>> entries = finder.of(items);
    Variables answered = finder.variables().with("last", count == 0 ? null : items.get(count - 1));
    Optional<Long> total =
        PageTurner.select(read.paging().total(), reply, answered).map(Numbers::whole);
    Pointer next = turner.next(pointer, reply, answered, count, total);
    if (next == null) {
      TRACE.debug("Paging of {} stopped: {}", endpoint, turner.whyLast(count));
    }
    entries.get().forEach(summary::add);
    long bytes =
        read.inJava().isPresent()
            ? Footprint.of(items)
            : HEAP_PER_BYTE
                * (items instanceof SpooledRecords spooled ? spooled.bytes() : reply.body().size());
    return new Listing(
        entries,
        count,
        summary,
        next,
        total,
        reply.date(),
        PageTurner.select(read.opaque().map(OpaqueCursor::next), reply, answered).orElse(null),
        bytes,
        total.filter(all -> turner.fallsShort(pointer, count, pageSize(), all)).isPresent());
  }

  private Reply ask(Pointer pointer, Variables variables) throws InterruptedException {
    Request request =
        pointer.link() == null
            ? requests.api().request(read.exchange(), variables)
            : read.exchange().request().renderAt(HttpUrl.get(pointer.link()), variables);
    return requests.sender().send(read.exchange(), read.layout(), request);
  }

  private Reply askAdapter(Scope asked) throws InterruptedException {
    Headers.Builder clock = new Headers.Builder();
    Layout layout =
        new Layout(
            read.layout().format(),
            read.layout().gzip(),
            read.layout().delimiter(),
            Optional.empty());
    Adapter.Client client =
        requests.client(
            read.exchange(),
            layout,
            asked.variables(),
            reply ->
                reply
                    .date()
                    .filter(date -> clock.get("Date") == null)
                    .ifPresent(date -> clock.set("Date", date)));
    Adapter.Page page =
        adapter.orElseThrow().fetch(new Adapter.Request(endpoint, asked.values()), client);
    Map<String, @Nullable Object> document = new HashMap<>();
    document.put("records", page.records());
    document.put("next", page.next());
    return new Reply(
        requests.api().home(read.exchange().request()),
        200,
        clock.build(),
        ByteString.EMPTY,
        document,
        null);
  }
}
