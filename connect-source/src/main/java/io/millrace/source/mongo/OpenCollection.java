package io.millrace.source.mongo;

import static java.util.stream.Collectors.joining;

import com.mongodb.client.ChangeStreamIterable;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoChangeStreamCursor;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.cursor.TimeoutMode;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.changestream.ChangeStreamDocument;
import io.millrace.common.config.Suggestions;
import io.millrace.common.mongo.DocumentKeys;
import io.millrace.common.task.Previewable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.errors.ConnectException;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonTimestamp;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is asked of one collection, within one session. */
final class OpenCollection {
  private static final Logger TRACE = LoggerFactory.getLogger(Previewable.TRACE);
  private static final long AWAIT_MS = 50;

  private final MongoDatabase database;
  private final ClientSession session;
  private final int batchSize;
  private final MongoCollection<RawBsonDocument> collection;

  OpenCollection(MongoDatabase database, ClientSession session, String name, long limit) {
    // A reader at its limit waits for the next run with its batch in hand.
    this.batchSize = limit == 0 ? 0 : (int) Math.min(limit + 1, Integer.MAX_VALUE);
    this.database = database;
    this.session = session;
    this.collection = database.getCollection(name, RawBsonDocument.class);
  }

  String name() {
    return collection.getNamespace().getCollectionName();
  }

  /** MongoDB would read a misspelled name as an empty collection. */
  void checkExists() {
    String name = name();
    List<String> names =
        database.listCollectionNames(session).authorizedCollections(true).into(new ArrayList<>());
    if (!names.contains(name)) {
      throw new ConnectException(
          "The database "
              + database.getName()
              + " has no collection '"
              + name
              + "' that this user may read; "
              + Suggestions.hint(name, names));
    }
  }

  /** The time limit is for each batch, as Kafka sets the pace of the whole. */
  MongoCursor<RawBsonDocument> find(Selection selection, Bson condition, @Nullable Bson order) {
    Bson filter = selection.and(condition);
    if (TRACE.isDebugEnabled()) {
      TRACE.debug(
          "{}.find({}){}",
          name(),
          withoutValues(filter.toBsonDocument()),
          order == null ? "" : ".sort(" + order.toBsonDocument().toJson() + ")");
    }
    return collection
        .find(session, filter)
        .projection(selection.projection())
        .sort(order)
        .allowDiskUse(true)
        .batchSize(batchSize)
        .timeoutMode(TimeoutMode.ITERATION)
        .cursor();
  }

  Optional<BsonValue> greatestId() {
    return Optional.ofNullable(
            collection.find(session).sort(Sorts.descending(DocumentKeys.ID)).first())
        .map(document -> document.get(DocumentKeys.ID));
  }

  /** The changes after a token, or from now on. */
  MongoChangeStreamCursor<ChangeStreamDocument<RawBsonDocument>> watch(
      Optional<BsonDocument> token, List<String> unwanted) {
    TRACE.debug("{}.watch()", name());
    ChangeStreamIterable<RawBsonDocument> stream =
        collection
            .watch(session, List.of(Aggregates.unset(unwanted)))
            .maxAwaitTime(AWAIT_MS, TimeUnit.MILLISECONDS);
    return token.map(stream::resumeAfter).orElse(stream).cursor();
  }

  /** The cluster's time at the last reply. */
  BsonTimestamp operationTime() {
    return session.getOperationTime();
  }

  long serverMillis() {
    return database
        .runCommand(session, new BsonDocument("hello", new BsonInt32(1)), BsonDocument.class)
        .getDateTime("localTime")
        .getValue();
  }

  private static String withoutValues(BsonValue query) {
    if (query.isDocument()) {
      return query.asDocument().entrySet().stream()
          .map(part -> part.getKey() + ": " + withoutValues(part.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    return query.isArray()
        ? query.asArray().stream()
            .map(OpenCollection::withoutValues)
            .collect(joining(", ", "[", "]"))
        : "?";
  }
}
