package io.millrace.source.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.http.ApiRefusal;
import io.millrace.common.task.TaskServices;
import io.millrace.common.value.JsonReader;
import io.millrace.common.value.JsonWriter;
import io.millrace.common.value.Numbers;
import io.millrace.source.task.Item;
import io.millrace.source.task.Page;
import io.millrace.source.task.Position;
import io.millrace.source.task.Reader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import okhttp3.HttpUrl;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads every page on each run. A run that was broken off goes on from its page. */
final class FullRead implements ApiReader.Strategy {
  private static final Logger LOG = LoggerFactory.getLogger(FullRead.class);
  private static final String PAGE = "page";
  private static final String LINK = "link";
  private static final String SEEN = "seen";
  private static final int LONGEST_STORED = 4096;

  private final Feed feed;
  private final Pager pager;
  private final TaskServices task;

  FullRead(Feed feed, Pager pager, TaskServices task) {
    this.feed = feed;
    this.pager = pager;
    this.task = task;
  }

  @Override
  public void read(Position from, Reader.Pages pages) throws InterruptedException {
    Optional<Pointer> stored = pointer(from);
    Walk walk = new Walk(pager, feed.variables(), stored.orElseGet(pager::first));
    Listing listing;
    try {
      listing = walk.next();
    } catch (ApiRefusal e) {
      if (stored.isEmpty()) {
        throw e;
      }
      LOG.warn(
          "{}: the stored page of {} is no longer accepted, so the read starts again: {}",
          task.id(),
          feed.endpoint(),
          task.redactor().describe(e));
      read(Position.START, pages);
      return;
    }
    while (true) {
      List<Item> items = new ArrayList<>(listing.records().size());
      listing.records().forEach(record -> items.add(ApiReader.item(feed, record)));
      pages.accept(new Page(items, position(listing.next()), listing.bytes()));
      if (!walk.hasNext()) {
        return;
      }
      listing = walk.next();
    }
  }

  private Position position(@Nullable Pointer next) {
    if (next == null) {
      return Position.START;
    }
    Position position =
        Position.START
            .with(PAGE, JsonWriter.text(next.page()))
            .with(LINK, Objects.toString(next.link(), null))
            .with(SEEN, Long.toString(next.seen()));
    // An API may echo the key in its links. Starting again is always safe.
    String text = position.values().toString();
    return text.length() > LONGEST_STORED || task.redactor().reveals(text)
        ? Position.START
        : position;
  }

  private static Optional<Pointer> pointer(Position position) {
    return position
        .get(PAGE)
        .map(
            page ->
                new Pointer(
                    parse(page),
                    position.get(LINK).map(HttpUrl::get).orElse(null),
                    position.get(SEEN).map(Numbers::whole).orElse(0L)));
  }

  private static @Nullable Object parse(String page) {
    try {
      return JsonReader.DECIMALS.read(page.getBytes(UTF_8));
    } catch (IOException e) {
      throw new ConnectException("The stored offset's page is not JSON", e);
    }
  }
}
