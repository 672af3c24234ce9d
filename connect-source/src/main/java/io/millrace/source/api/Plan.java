package io.millrace.source.api;

import io.millrace.common.adapter.Adapter;
import io.millrace.common.adapter.Cursor;
import io.millrace.common.adapter.CursorFormat;
import io.millrace.common.adapter.Lookup;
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
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Chooses the algorithms for a feed from the facts in its manifest. */
final class Plan {
  private final Feed feed;
  private final Conditional conditional;
  private final Requests requests;
  private final Optional<Adapter> adapter;
  private final Ahead ahead;
  private final Clock clock;
  private final Redactor redactor;
  private final Scope base;
  private final IdentityHashMap<Read, AtomicInteger> pageSizes = new IdentityHashMap<>();
  private final Map<String, Scope> scopes = new ConcurrentHashMap<>();

  private enum Role {
    /** Read on each run. */
    RECURRING,
    /** Perhaps never read again, so that nothing would make up for a miss. */
    ONCE,
    CHANGES,
    /** A list inside a record. */
    NESTED
  }

  Plan(
      Feed feed,
      Sender sender,
      Optional<Adapter> adapter,
      Ahead ahead,
      Clock clock,
      Redactor redactor) {
    this.feed = feed;
    this.conditional = new Conditional(feed.definition(), redactor);
    this.requests =
        new Requests(
            feed.api(), Conditional.suits(feed.read()) ? conditional.around(sender) : sender);
    this.adapter = adapter;
    this.ahead = ahead;
    this.clock = clock;
    this.redactor = redactor;
    this.base = Scope.of(feed.api());
  }

  Conditional conditional() {
    return conditional;
  }

  /** Settles {@code $fields} for a run: the user's, or else all that the API says it has. */
  void discover() throws InterruptedException {
    for (Map.Entry<String, Read> level :
        Feed.lineage(feed.manifest(), feed.endpoint()).entrySet()) {
      List<?> fields =
          level.getKey().equals(feed.endpoint()) ? feed.selection().fields() : List.of();
      Optional<Lookup> discover = level.getValue().discover();
      if (fields.isEmpty() && discover.isPresent()) {
        fields = requests.lookUp(discover.get(), base.variables());
      }
      scopes.put(level.getKey(), base.with("fields", fields.isEmpty() ? null : fields));
    }
  }

  /** A pipeline that remembers nothing yet. */
  Pipeline pipeline() {
    return endpoint(feed.endpoint(), true);
  }

  /** Where a read that has no position yet begins. */
  Position origin() throws InterruptedException {
    return feed.read().opaque().flatMap(OpaqueCursor::initial).isPresent()
            && feed.read().changes().isEmpty()
        ? present(feed.endpoint(), feed.read())
        : Position.START;
  }

  /** Without {@code incremental}, each run gives every record, as a parent has to. */
  private Pipeline endpoint(String name, boolean incremental) {
    Read read = feed.read(name);
    Supplier<Scope> variables = () -> scope(name);
    if (read.parent().isPresent()) {
      Read.Parent parent = read.parent().get();
      return new PerParent(
          endpoint(parent.endpoint(), parent.changedOnly()),
          parent.changedOnly(),
          record -> list(name, read, () -> scope(name).with("parent", record.get()), Role.ONCE),
          incremental && read.cursor().isPresent());
    }
    if (!incremental) {
      return new Afresh(() -> list(name, read, variables, Role.RECURRING));
    }
    Pipeline records =
        read.changes()
            .<Pipeline>map(
                changes ->
                    new LoadThenChanges(
                        list(name, read, variables, Role.ONCE),
                        list(name, changes, variables, Role.CHANGES),
                        () -> present(name, changes)))
            .orElseGet(() -> list(name, read, variables, Role.RECURRING));
    return read.deletions()
        .<Pipeline>map(
            deletions ->
                new WithDeletions(
                    records,
                    list(name, deletions, variables, Role.CHANGES),
                    () -> present(name, deletions)))
        .orElse(records);
  }

  private Pipeline list(String name, Read read, Supplier<Scope> variables, Role role) {
    Pager pager =
        new Pager(
            name,
            read,
            requests,
            adapter,
            variables,
            pageSizes.computeIfAbsent(read, first -> new AtomicInteger()));
    boolean listsStubs = read.shaping().detail().isPresent() || !name.equals(feed.endpoint());
    Tools tools = new Tools(read, listsStubs, pager, ahead, clock, redactor);
    Optional<BigDecimal> start = role == Role.CHANGES ? Optional.empty() : feed.start(name);
    Strategy strategy =
        read.cursor()
            .<Strategy>map(
                cursor ->
                    cursor.unique()
                        ? new ExactRead(tools, cursor, start)
                        : new Sweep(tools, cursor, start, role == Role.CHANGES && read.isLog()))
            .orElseGet(() -> new FullRead(tools, role == Role.RECURRING));
    // A nested list is read while the page of its record is held.
    Runnable whenSent = role == Role.NESTED ? () -> {} : ahead.share()::release;
    return new OneList(strategy, shaper(name, read, variables, role), variables, whenSent);
  }

  private Shaper shaper(String name, Read read, Supplier<Scope> variables, Role role) {
    Optional<NestedList> nested =
        read.shaping()
            .nested()
            .map(
                part ->
                    new NestedList(
                        part,
                        record ->
                            list(
                                name,
                                part.read(),
                                () -> variables.get().with("parent", record),
                                Role.NESTED)));
    // A Java adapter reshapes whole records, and not the items inside one.
    return new Shaper(
        name, read.shaping(), requests, adapter.filter(java -> role != Role.NESTED), ahead, nested);
  }

  private Scope scope(String endpoint) {
    return scopes.getOrDefault(endpoint, base);
  }

  /** The position from which a read gives what happens from now on. */
  private Position present(String name, Read read) throws InterruptedException {
    if (read.opaque().isPresent()) {
      return requests
          .lookUpFirst(read.opaque().get().initial().orElseThrow(), scope(name).variables())
          .map(token -> FullRead.at(token, redactor))
          .orElse(Position.START);
    }
    // It takes a reply to learn the server's clock, which may be behind this one.
    Instant now = clock.instant();
    Cursor cursor = read.cursor().orElseThrow();
    BigDecimal seconds = CursorFormat.seconds(now);
    Lister probe = new Pager(name, read, requests, adapter, () -> scope(name), new AtomicInteger());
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
