package io.millrace.source.mongo;

import com.mongodb.MongoCursorNotFoundException;
import com.mongodb.MongoException;
import com.mongodb.client.ClientSession;
import io.millrace.common.mongo.MongoFaults;
import io.millrace.common.sql.Destination;
import io.millrace.common.task.Outage;
import io.millrace.common.task.Retries;
import io.millrace.source.task.Position;
import io.millrace.source.task.Reader;
import io.millrace.source.task.Room;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.connect.errors.ConnectException;

/** Reads one collection, and goes on where it was after an outage. */
final class CollectionReader implements Reader {
  private final MongoSource.Feed feed;
  private final SharedClient client;
  private final Supplier<Traversal> traversals;
  private final boolean decimalsAsText;
  private final Retries retries;
  private final Room.Share share;
  private final long limit;
  private Traversal traversal;

  CollectionReader(
      MongoSource.Feed feed,
      SharedClient client,
      Supplier<Traversal> traversals,
      boolean decimalsAsText,
      Retries retries,
      Room.Share share,
      long limit) {
    this.feed = feed;
    this.client = client;
    this.traversals = traversals;
    this.decimalsAsText = decimalsAsText;
    this.retries = retries;
    this.share = share;
    this.limit = limit;
    this.traversal = traversals.get();
  }

  @Override
  public Map<String, String> partition() {
    return feed.partition();
  }

  @Override
  public Destination destination() {
    return new Destination(feed.topic(), Map.of(), Optional.empty());
  }

  @Override
  public void read(Position from, Pages pages) throws InterruptedException {
    Documents out = new Documents(from, pages, decimalsAsText);
    Traversal working = traversal;
    // After a failure, what it remembers as delivered may not have been.
    traversal = traversals.get();
    boolean isDone = false;
    while (!isDone) {
      isDone = retries.run(() -> attempt(working, out));
    }
    traversal = working;
    pages.endSnapshot();
  }

  @Override
  public void close() {
    client.close();
  }

  /** False if it has made way for other readers. */
  private boolean attempt(Traversal working, Documents out) throws InterruptedException {
    try (Turn turn = new Turn(share, working.watches(out.position()));
        ClientSession session = client.session()) {
      OpenCollection collection =
          new OpenCollection(client.database(), session, feed.collection(), limit);
      if (out.position().values().isEmpty()) {
        collection.checkExists();
      }
      out.learnIdType(collection::greatestId);
      working.read(collection, out, turn);
      return true;
    } catch (Turn.Over e) {
      return false;
    } catch (MongoException e) {
      String story = "Cannot read the collection " + feed.collection();
      // The server drops a cursor that waits for long, as it does behind a limit.
      if (!MongoFaults.isOutage(e) && !(e instanceof MongoCursorNotFoundException)) {
        throw new ConnectException(story, e);
      }
      out.flush(out.position());
      throw new Outage(story, e);
    }
  }
}
