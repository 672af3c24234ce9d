package io.millrace.source.mongo;

import static java.util.Objects.requireNonNull;

import com.mongodb.client.MongoCursor;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.changestream.ChangeStreamDocument;
import com.mongodb.client.model.changestream.OperationType;
import io.millrace.common.mongo.DocumentKeys;
import io.millrace.source.task.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * Turns change events into records, in their order. A document that its event lacks is looked up
 * through the same query as in the first load, many at a time. One that the query does not find is
 * gone, or has left the filter, and gets a tombstone.
 */
final class Events {
  private static final int MOST_EVENTS = 1_000;
  private static final int MOST_BYTES = 8 << 20;

  private final OpenCollection collection;
  private final Selection selection;
  private final Documents out;
  private final List<Event> events = new ArrayList<>();
  private long bytes;

  private record Event(OperationType type, BsonValue id, @Nullable RawBsonDocument document) {
    boolean needsLookUp() {
      return document == null && type != OperationType.DELETE;
    }
  }

  Events(OpenCollection collection, Selection selection, Documents out) {
    this.collection = collection;
    this.selection = selection;
    this.out = out;
  }

  void add(ChangeStreamDocument<RawBsonDocument> event) {
    BsonDocument key = event.getDocumentKey();
    RawBsonDocument document = event.getFullDocument();
    if (key != null) {
      events.add(
          new Event(
              requireNonNull(event.getOperationType()),
              requireNonNull(key.get(DocumentKeys.ID)),
              document));
      bytes += document == null ? 0 : document.getByteBuffer().remaining();
    }
  }

  boolean isFull() {
    return events.size() >= MOST_EVENTS || bytes >= MOST_BYTES;
  }

  void flush(Position reached) throws InterruptedException {
    send();
    out.flush(reached);
  }

  /** Leaves the last page to be flushed. */
  void send() throws InterruptedException {
    send(events);
    events.clear();
    bytes = 0;
  }

  private void send(List<Event> some) throws InterruptedException {
    Map<BsonValue, RawBsonDocument> found =
        lookUp(some.stream().filter(Event::needsLookUp).map(Event::id).distinct().toList());
    if (found == null) {
      send(some.subList(0, some.size() / 2));
      send(some.subList(some.size() / 2, some.size()));
      return;
    }
    for (Event event : some) {
      if (out.isFull()) {
        out.flush(out.position());
      }
      RawBsonDocument document = event.needsLookUp() ? found.get(event.id()) : event.document();
      if (document != null) {
        out.add(document);
      } else if (event.type() != OperationType.INSERT) {
        out.delete(event.id());
      }
    }
  }

  /** Null where these documents are too large to be held together. */
  private @Nullable Map<BsonValue, RawBsonDocument> lookUp(List<BsonValue> ids) {
    Map<BsonValue, RawBsonDocument> found = new HashMap<>();
    if (ids.isEmpty()) {
      return found;
    }
    long held = 0;
    try (MongoCursor<RawBsonDocument> cursor =
        collection.find(selection, Filters.in(DocumentKeys.ID, ids), null)) {
      while (cursor.hasNext()) {
        if (held > MOST_BYTES && ids.size() > 1) {
          return null;
        }
        RawBsonDocument document = cursor.next();
        found.put(document.get(DocumentKeys.ID), document);
        held += document.getByteBuffer().remaining();
      }
    }
    return found;
  }
}
