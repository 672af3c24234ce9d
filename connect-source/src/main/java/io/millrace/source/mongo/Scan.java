package io.millrace.source.mongo;

import com.mongodb.client.MongoCursor;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Sorts;
import io.millrace.common.mongo.BsonTypes;
import io.millrace.common.mongo.DocumentKeys;
import io.millrace.source.task.Position;
import java.util.List;
import java.util.Optional;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.conversions.Bson;

/** Reads all documents. In the order of {@code _id}, which is the default, it resumes midway. */
record Scan(Selection selection) implements Traversal {
  static final String AFTER = "after";

  private static final int LONGEST_STORED_ID = 8_000;

  @Override
  public void check(Position position) {
    position.allow(AFTER);
    position.get(AFTER, BsonTypes::parse);
  }

  @Override
  public void read(OpenCollection collection, Documents out, Turn turn)
      throws InterruptedException {
    readAll(collection, out, turn);
    out.flush(Position.START);
  }

  /** Leaves the last page to be flushed. */
  void readAll(OpenCollection collection, Documents out, Turn turn) throws InterruptedException {
    boolean isById = selection.sort().isEmpty();
    Bson rest =
        out.position()
            .get(AFTER, BsonTypes::parse)
            .filter(id -> isById)
            .map(Scan::after)
            .orElse(Filters.empty());
    try (MongoCursor<RawBsonDocument> cursor =
        collection.find(
            selection, rest, isById ? Sorts.ascending(DocumentKeys.ID) : selection.sort())) {
      while (cursor.hasNext()) {
        RawBsonDocument document = cursor.next();
        out.add(document);
        if (out.isFull()) {
          turn.flush(
              out,
              Optional.ofNullable(isById ? document.get(DocumentKeys.ID) : null)
                  .map(BsonTypes::json)
                  .filter(id -> id.length() <= LONGEST_STORED_ID)
                  .map(id -> out.position().with(AFTER, id))
                  .orElse(out.position()));
        }
      }
    }
  }

  // A query's own $gt sees only ids of the same type. This one follows the order of the index.
  static Bson after(BsonValue id) {
    return Filters.expr(
        new BsonDocument(
            "$gt",
            new BsonArray(
                List.of(new BsonString("$" + DocumentKeys.ID), new BsonDocument("$literal", id)))));
  }
}
