package io.millrace.source.mongo;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.mongodb.MongoServerException;
import com.mongodb.client.MongoChangeStreamCursor;
import com.mongodb.client.model.changestream.ChangeStreamDocument;
import com.mongodb.client.model.changestream.OperationType;
import io.millrace.common.mongo.BsonTypes;
import io.millrace.source.task.Position;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonTimestamp;
import org.bson.RawBsonDocument;

/**
 * Loads a collection, and then follows its change stream from a token taken before the load began.
 * What changes during the load may so arrive twice, and the last record of each key is right.
 */
record ChangeFeed(Selection selection) implements Traversal {
  private static final String TOKEN = "token";
  private static final String LOADING = "loading";
  // ChangeStreamHistoryLost, and ChangeStreamFatalError for a token that the oplog does not hold.
  private static final Set<Integer> TOKEN_IS_GONE = Set.of(286, 280);
  private static final Set<OperationType> ENDS_THE_COLLECTION =
      Set.of(
          OperationType.DROP,
          OperationType.RENAME,
          OperationType.DROP_DATABASE,
          OperationType.INVALIDATE);

  @Override
  public void check(Position position) {
    position.allow(TOKEN, LOADING, Scan.AFTER);
    position.get(Scan.AFTER, BsonTypes::parse);
    token(position);
  }

  @Override
  public boolean watches(Position position) {
    return token(position).isPresent() && position.get(LOADING).isEmpty();
  }

  @Override
  public void read(OpenCollection collection, Documents out, Turn turn)
      throws InterruptedException {
    Optional<String> gap = loadAndFollow(collection, out, turn);
    while (gap.isPresent()) {
      out.gap(
          gap.get()
              + ", so changes are out of reach; resetting the connector's offsets loads it afresh");
      out.flush(Position.START);
      gap = loadAndFollow(collection, out, turn);
    }
  }

  private Optional<String> loadAndFollow(OpenCollection collection, Documents out, Turn turn)
      throws InterruptedException {
    try {
      if (!watches(out.position())) {
        turn.makeRoom();
        load(collection, out, turn);
      }
      return follow(collection, out, turn);
    } catch (MongoServerException e) {
      if (TOKEN_IS_GONE.contains(e.getCode()) && token(out.position()).isPresent()) {
        return Optional.of(
            "MongoDB's oplog no longer holds the resume token of " + collection.name());
      }
      throw e;
    }
  }

  private void load(OpenCollection collection, Documents out, Turn turn)
      throws InterruptedException {
    Optional<BsonDocument> stored = token(out.position());
    // Also for a load that goes on: its token may be gone, and it would be in vain.
    try (MongoChangeStreamCursor<ChangeStreamDocument<RawBsonDocument>> stream =
        watch(collection, stored)) {
      stream.tryNext();
      if (stored.isEmpty()) {
        out.flush(at(requireNonNull(stream.getResumeToken())).with(LOADING, "true"));
      }
    }
    new Scan(selection).readAll(collection, out, turn);
    out.flush(at(token(out.position()).orElseThrow()));
  }

  /** Reads to the present, and says so if the collection has come to an end. */
  private Optional<String> follow(OpenCollection collection, Documents out, Turn turn)
      throws InterruptedException {
    try (MongoChangeStreamCursor<ChangeStreamDocument<RawBsonDocument>> stream =
        watch(collection, token(out.position()))) {
      BsonTimestamp began = collection.operationTime();
      Events events = new Events(collection, selection, out);
      BsonDocument reached = token(out.position()).orElseThrow();
      while (true) {
        ChangeStreamDocument<RawBsonDocument> event = stream.tryNext();
        if (event != null && ENDS_THE_COLLECTION.contains(event.getOperationType())) {
          events.flush(at(reached));
          return Optional.of(
              "The collection " + collection.name() + " was dropped, renamed or replaced");
        }
        // Without an event the token still moves, so an idle collection does not fall off the
        // oplog.
        reached = requireNonNullElse(stream.getResumeToken(), reached);
        if (event != null) {
          turn.makeRoom();
          events.add(event);
        }
        boolean isLast =
            event == null || requireNonNull(event.getClusterTime()).compareTo(began) > 0;
        if (isLast) {
          events.flush(at(reached));
          return Optional.empty();
        }
        if (events.isFull()) {
          events.send();
          turn.flush(out, at(reached));
        }
      }
    }
  }

  private MongoChangeStreamCursor<ChangeStreamDocument<RawBsonDocument>> watch(
      OpenCollection collection, Optional<BsonDocument> token) {
    return collection.watch(
        token,
        selection.keepsAll()
            ? List.of("updateDescription")
            : List.of("updateDescription", "fullDocument"));
  }

  private static Position at(BsonDocument token) {
    return Position.START.with(TOKEN, token.getString("_data").getValue());
  }

  private static Optional<BsonDocument> token(Position position) {
    return position.get(
        TOKEN,
        text -> {
          HexFormat.of().parseHex(text);
          return new BsonDocument("_data", new BsonString(text));
        });
  }
}
