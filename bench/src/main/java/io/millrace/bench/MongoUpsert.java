package io.millrace.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.WriteConcern;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import io.millrace.testing.Broker;
import io.millrace.testing.Mongo;
import java.util.List;
import java.util.Map;
import org.bson.Document;

/** Upserts a topic of new keys into MongoDB. */
final class MongoUpsert implements LoopWorkload {
  private static final int RECORDS = 90_000;

  private final String name;
  private final Mongo server = new Mongo();
  private final MongoDatabase database = server.newDatabase();
  private final MongoCollection<Document> people =
      database.getCollection("people").withWriteConcern(WriteConcern.MAJORITY);

  MongoUpsert(String name, Broker broker) {
    this.name = name;
    Upsert.fill(broker, name, RECORDS);
  }

  @Override
  public List<Contender> contenders() {
    return Upsert.millrace(
            "connector.class=MongoCollectionSinkConnector\ncollection.name.format=people\n",
            RECORDS)
        .toList();
  }

  @Override
  public Run prepare(Contender contender, String runName) {
    people.drop();
    return new Run() {
      @Override
      public Map<String, String> config() {
        return Map.of("topics", name, "connection.url", server.url(database));
      }

      @Override
      public long progress() {
        return people.estimatedDocumentCount();
      }

      @Override
      public void verify() {
        assertThat(
                people.countDocuments(
                    Document.parse("{city: 'Zürich', $expr: {$eq: ['$_id', {$toString: '$id'}]}}")))
            .isEqualTo(RECORDS);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public double loop() {
    List<Map<?, ?>> records = LoopWorkload.records(RECORDS);
    UpdateOptions upsert = new UpdateOptions().upsert(true);
    people.drop();
    long started = System.nanoTime();
    for (int from = 0; from < RECORDS; from += BATCH) {
      people.bulkWrite(
          records.subList(from, from + BATCH).stream()
              .map(
                  record ->
                      new UpdateOneModel<Document>(
                          Filters.eq(String.valueOf(record.get("id"))),
                          new Document("$set", record),
                          upsert))
              .toList());
    }
    return RECORDS * 1e9 / (System.nanoTime() - started);
  }

  @Override
  public void close() {
    server.close();
  }
}
