package io.millrace.source.api;

import io.millrace.common.adapter.Adapter;
import io.millrace.common.adapter.Cursor;
import io.millrace.common.adapter.CursorFormat;
import io.millrace.common.adapter.OpaqueCursor;
import io.millrace.common.adapter.Read;
import io.millrace.common.secret.Redactor;
import io.millrace.source.api.sweep.Ahead;
import io.millrace.source.api.sweep.ExactRead;
import io.millrace.source.api.sweep.FullRead;
import io.millrace.source.api.sweep.Lister;
import io.millrace.source.api.sweep.Pointer;
import io.millrace.source.api.sweep.Strategy;
import io.millrace.source.api.sweep.Sweep;
import io.millrace.source.api.sweep.Tools;
import io.millrace.source.task.Position;
import io.millrace.source.task.Reader;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Chooses the algorithms for a feed from the facts in its manifest. */
final class Plan {
  private final Feed feed;
  private final Conditional conditional = new Conditional();
  private final Requests requests;
  private final Optional<Adapter> adapter;
  private final Ahead ahead;
  private final Clock clock;
  private final Redactor redactor;
  private final Scope base;
  private final IdentityHashMap<Read, AtomicInteger> pageSizes = new IdentityHashMap<>();
  private volatile Scope scope;

  Plan(
      Feed feed,
      Sender sender,
      Optional<Adapter> adapter,
      Ahead ahead,
      Clock clock,
      Redactor redactor) {
    this.feed = feed;
    Read read = feed.read();
    boolean isOneList =
        read.parent().isEmpty()
            && read.changes().isEmpty()
            && read.inJava().isEmpty()
            && read.discover().isEmpty()
            && read.shaping().detail().isEmpty();
    this.requests = new Requests(feed.api(), isOneList ? conditional.around(sender) : sender);
    this.adapter = adapter;
    this.ahead = ahead;
    this.clock = clock;
    this.redactor = redactor;
    this.base = Scope.of(feed.api());
    this.scope = base;
  }

  Conditional conditional() {
    return conditional;
  }

  /** Settles {@code $fields} for a run: the user's, or else all that the API says it has. */
  void discover() throws InterruptedException {
    List<?> fields = feed.selection().fields();
    if (fields.isEmpty() && feed.read().discover().isPresent()) {
      fields = requests.lookUp(feed.read().discover().get(), base.variables());
    }
    scope = base.with("fields", fields.isEmpty() ? null : fields);
  }

  /** A pipeline that remembers nothing yet. */
  Pipeline pipeline() {
    return endpoint(feed.endpoint(), () -> scope, feed.start(), true);
  }

  /** Where a read that has no position yet begins. */
  Position origin() throws InterruptedException {
    return feed.read().opaque().flatMap(OpaqueCursor::initial).isPresent()
            && feed.read().changes().isEmpty()
        ? present(feed.read())
        : Position.START;
  }

  /** Without {@code incremental}, each run gives every record, as a parent has to. */
  private Pipeline endpoint(
      String name, Supplier<Scope> variables, Optional<BigDecimal> start, boolean incremental) {
    Read read = feed.read(name);
    if (read.parent().isPresent()) {
      Read.Parent parent = read.parent().get();
      Pipeline parents =
          endpoint(parent.endpoint(), () -> base, Optional.empty(), parent.changedOnly());
      return new PerParent(
          parents,
          parent.changedOnly(),
          record ->
              list(
                  name,
                  read,
                  () -> variables.get().with("parent", record.get()),
                  start,
                  false,
                  false),
          incremental && read.cursor().isPresent());
    }
    if (!incremental) {
      return new Afresh(() -> list(name, read, variables, start, false, true));
    }
    Pipeline first = list(name, read, variables, start, false, read.changes().isEmpty());
    return read.changes()
        .<Pipeline>map(
            changes ->
                new LoadThenChanges(
                    first,
                    list(name, changes, variables, Optional.empty(), true, false),
                    () -> present(changes)))
        .orElse(first);
  }

  private Pipeline list(
      String name,
      Read read,
      Supplier<Scope> variables,
      Optional<BigDecimal> start,
      boolean isLog,
      boolean recurs) {
    Pager pager =
        new Pager(
            name,
            read,
            requests,
            adapter,
            variables,
            pageSizes.computeIfAbsent(read, first -> new AtomicInteger()));
    Tools tools = new Tools(read, pager, ahead, clock, text -> !redactor.reveals(text));
    Strategy strategy =
        read.cursor()
            .<Strategy>map(
                cursor ->
                    cursor.unique()
                        ? new ExactRead(tools, cursor, start)
                        : new Sweep(tools, cursor, start, isLog))
            .orElseGet(() -> new FullRead(tools, recurs));
    return new OneList(
        strategy, new Shaper(name, read.shaping(), requests, adapter, ahead), variables);
  }

  /** The position from which a read gives what happens from now on. */
  private Position present(Read read) throws InterruptedException {
    if (read.opaque().isPresent()) {
      return FullRead.at(
          requests.lookUp(read.opaque().get().initial().orElseThrow(), scope.variables()).get(0));
    }
    // It takes a reply to learn the server's clock, which may be behind this one.
    Instant now = clock.instant();
    Cursor cursor = read.cursor().orElseThrow();
    BigDecimal seconds = CursorFormat.seconds(now);
    Lister probe =
        new Pager(feed.endpoint(), read, requests, adapter, () -> scope, new AtomicInteger());
    Optional<Instant> server =
        probe
            .fetch(
                new Pointer(read.paging().first(), null, 0),
                new Lister.Bounds(
                    cursor.from(seconds.subtract(cursor.lookback())),
                    cursor.to(seconds.add(Cursor.INSTANT)),
                    null))
            .serverTime();
    return Sweep.since(server.filter(now::isAfter).orElse(now).toString());
  }

  /** A list that forgets, between runs, which records it has given. */
  private record Afresh(Supplier<Pipeline> lists) implements Pipeline {
    @Override
    public Position read(Position from, Reader.Pages pages) throws InterruptedException {
      return lists.get().read(from, pages);
    }

    @Override
    public void check(Position position) {
      lists.get().check(position);
    }
  }
}
