package io.millrace.bench;

import com.mongodb.client.MongoDatabase;
import io.millrace.testing.Mongo;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.bson.Document;

/** Reads MongoDB collections into a topic: whole, or inserts that wait in the change stream. */
final class MongoRead implements Workload {
  private final Topics topics;
  private final boolean readsLog;
  private final Mongo server;
  private final MongoDatabase database;
  private final Set<Load> filled = new HashSet<>();

  MongoRead(Topics topics, boolean readsLog) {
    this.topics = topics;
    this.readsLog = readsLog;
    server = readsLog ? Mongo.newReplicaSet(2000) : new Mongo();
    database = server.newDatabase();
  }

  @Override
  public Direction direction() {
    return Direction.SOURCE;
  }

  @Override
  public String settings() {
    return "connector.class=MongoCollectionSourceConnector\nconnection.url="
        + server.url(database)
        + (readsLog ? "\nchange.stream=true" : "\npoll.interval.ms=3600000");
  }

  @Override
  public String workerSettings() {
    return readsLog ? Run.Backlog.WORKER_SETTINGS : "";
  }

  @Override
  public int records() {
    return 1_000_000;
  }

  @Override
  public Run prepare(Contender contender, Load load, String topic) {
    Run run =
        topics
            .into(topic, Arrivals.typed(load))
            .with(Map.of("topic", topic, "collections", load.names()));
    if (readsLog) {
      database.drop();
      load.parts().forEach(part -> database.createCollection(part.name()));
      return run.after(new Run.Backlog(load.parts().size(), () -> insert(load)));
    }
    if (filled.add(load)) {
      insert(load);
    }
    return run;
  }

  @Override
  public void close() {
    server.close();
  }

  private void insert(Load load) {
    for (Load.Part part : load.parts()) {
      database
          .getCollection(part.name())
          .insertMany(part.numbers().mapToObj(load.shape()::record).map(Document::new).toList());
    }
  }
}
