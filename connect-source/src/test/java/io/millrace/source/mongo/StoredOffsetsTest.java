package io.millrace.source.mongo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.testing.Mongo;
import io.millrace.testing.Sample;
import org.bson.BsonDocument;
import org.bson.Document;
import org.junit.jupiter.api.Test;

/** A collection, read on from each kind of stored offset. */
class StoredOffsetsTest extends MongoFixture {
  private static final String[] DATED = {
    "{_id: 1, updated: {$date: '2024-03-01T10:00:00Z'}}",
    "{_id: 2, updated: {$date: '2024-03-01T12:00:00Z'}}"
  };

  // Once an oplog has overflowed, the server refuses an old token and does not profile the request.
  private static final Mongo UNUSED = Mongo.newReplicaSet();

  StoredOffsetsTest() {
    super(UNUSED);
  }

  @Test
  void aScanGoesOnBehindItsId() throws InterruptedException {
    insert("{_id: 1394}", "{_id: 1395}");
    sample("v1/mongodb-scan.json").restore(worker);

    assertThat(run()).containsExactly("1395");
  }

  @Test
  void aFieldIsPolledAboveItsFloorAndKnowsWhatItMet() throws InterruptedException {
    insert(DATED);
    insert("{_id: 3, updated: {$date: '2024-03-01T11:59:00Z'}}");
    sample("v1/mongodb-field.json").restore(worker);

    assertThat(run("cursor.field", "updated")).containsExactly("3");
  }

  // The token is another server's, so only the question can be checked, and not the answer.
  @Test
  void aChangeStreamIsAskedForWhatFollowsItsToken() {
    insert(DATED);
    Sample stream = sample("v1/mongodb-stream.json");
    stream.restore(worker);
    database.runCommand(new Document("profile", 2));

    start("change.stream", "true");

    String token = (String) stream.offsets().get(0).offset().get("token");
    await()
        .untilAsserted(
            () ->
                assertThat(
                        database
                            .getCollection("system.profile", BsonDocument.class)
                            .find(BsonDocument.parse("{'command.find': {$ne: 'system.profile'}}")))
                    .anySatisfy(
                        command -> assertThat(command.toJson()).contains("$changeStream", token)));
  }

  private Sample sample(String name) {
    return Sample.of(name).with("shop", database.getName());
  }
}
