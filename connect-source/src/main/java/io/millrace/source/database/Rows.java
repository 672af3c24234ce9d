package io.millrace.source.database;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.common.sql.Browser;
import io.millrace.source.task.Room;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table in chunks, each in a short transaction. A chunk's end is looked up first, and then
 * all rows up to it are read; so no run of equal values is ever cut, and the order need not be
 * unique.
 */
final class Rows {
  // What a spool keeps in memory, and the page that is made of it.
  private static final long CHUNK_BYTES = 16 << 20;

  private final Sessions sessions;
  private final Room.Share share;
  private final Origin origin;
  private final TableRules rules;
  private final boolean isExact;
  private @Nullable Layout layout;
  private Stride stride;

  /** Takes a chunk, whose rows are gone afterwards. */
  interface Taker {
    void take(Chunk chunk) throws InterruptedException;
  }

  Rows(Sessions sessions, Room.Share share, Origin origin, TableRules rules, boolean isExact) {
    this.sessions = sessions;
    this.share = share;
    this.origin = origin;
    this.rules = rules;
    this.isExact = isExact;
    stride = new Stride(sessions.limit());
  }

  Sessions sessions() {
    return sessions;
  }

  Origin origin() {
    return origin;
  }

  TableRules rules() {
    return rules;
  }

  boolean isExact() {
    return isExact;
  }

  /** Begins a run, with what the table is like now. */
  Layout describe() throws InterruptedException {
    layout = sessions.transact(browser -> Layout.of(browser, origin, rules, isExact));
    stride = new Stride(sessions.limit());
    return layout;
  }

  /** Reads a chunk of the rows behind {@code from}, which ends at {@code limit} or before. */
  Chunk next(Function<Layout, Scope> scope, Mark from, Mark limit, Taker taker)
      throws InterruptedException {
    return read(browser -> fetch(browser, scope, from, limit, true), taker);
  }

  /** Reads a chunk again, however many rows it now has. */
  Chunk again(Function<Layout, Scope> scope, Mark from, Mark to, Taker taker)
      throws InterruptedException {
    return read(browser -> fetch(browser, scope, from, to, false), taker);
  }

  private Chunk read(Sessions.Work<Optional<Chunk>> fetch, Taker taker)
      throws InterruptedException {
    share.take(CHUNK_BYTES);
    try {
      Optional<Chunk> chunk = Optional.empty();
      while (chunk.isEmpty()) {
        chunk = sessions.transact(fetch);
      }
      try {
        taker.take(chunk.get());
        return chunk.get();
      } finally {
        chunk.get().rows().close();
      }
    } finally {
      share.release();
    }
  }

  /** Empty if it has to be tried again with fewer rows at once. */
  private Optional<Chunk> fetch(
      Browser browser, Function<Layout, Scope> scopes, Mark from, Mark limit, boolean cuts)
      throws SQLException {
    Layout now = requireNonNull(layout).renewed(browser);
    layout = now;
    Scope scope = scopes.apply(now);
    Order order = new Order(scope.order(), browser.comparesRows());

    Condition rest = scope.where().and(order.between(from, limit));
    Instant began = Instant.now();
    Optional<Mark> cut = cuts ? find(browser, now, order, rest, stride.rows()) : Optional.empty();
    Duration search = Duration.between(began, Instant.now());
    Mark end = cut.orElse(limit);
    Spool rows = new Spool();
    try {
      fill(
          rows,
          browser,
          now,
          scope.where().and(order.between(from, end)),
          sorting(browser, now, order));
      Instant read = Instant.now();
      if (cut.isPresent() && Stride.searchedLong(search, Duration.between(began, read))) {
        find(browser, now, order, rest, 1);
        stride.compare(search, Duration.between(read, Instant.now()));
      }
      browser.session().commit();
    } catch (SQLException | RuntimeException e) {
      rows.close();
      if (!(e instanceof SQLException failure && browser.fetchedTooMuch(failure))) {
        throw e;
      }
      if (!stride.fetchFewer()) {
        throw new ConnectException(
            "A row of %s is larger than %d MB; leave its large columns out with %s"
                .formatted(origin.label(), Browser.LARGEST_FETCH_BYTES >> 20, TableRules.FIELDS));
      }
      return Optional.empty();
    }
    if (cut.isPresent()) {
      stride.learn(rows);
    }
    return Optional.of(
        new Chunk(now, order, rows, from, end, cuts ? cut.isPresent() : !end.isNone()));
  }

  /** The mark of the row that comes in this place. */
  private static Optional<Mark> find(
      Browser browser, Layout now, Order order, Condition where, long place) throws SQLException {
    if (order.terms().isEmpty()) {
      return Optional.empty();
    }
    String sql =
        now.query(order.selection(), where, order.sql()) + " LIMIT 1 OFFSET " + (place - 1);
    return browser
        .session()
        .query(sql, row -> Mark.fetch(order.terms(), row), where.parameters().toArray())
        .stream()
        .findFirst();
  }

  private String sorting(Browser browser, Layout now, Order order) {
    List<Term> terms = now.sort().isEmpty() ? order.terms() : now.key();
    return Stream.concat(
            Stream.of(now.sort()).filter(sort -> !sort.isEmpty()),
            terms.stream()
                .map(
                    term ->
                        isExact
                            ? browser.comparable(term.sql(), term.column().reading())
                            : term.sql()))
        .collect(joining(", "));
  }

  private void fill(Spool rows, Browser browser, Layout now, Condition where, String sorting)
      throws SQLException {

    browser.stream(
        now.query(new Order(now.selected(), false).selection(), where, sorting),
        where.parameters().toArray(),
        stride.fetchRows(),
        row -> rows.add(now.selected(), row));
  }
}
