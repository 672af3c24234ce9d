package io.millrace.bundle.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.DeleteOneModel;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.WriteModel;
import io.millrace.common.value.JsonWriter;
import io.millrace.testing.Database;
import io.millrace.testing.SeaweedFs;
import io.millrace.testing.Servers;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.bson.Document;

/** How an application makes a history in each thing that a source reads. */
final class Writes {
  private Writes() {}

  /** Makes the tables {@code part0} and {@code part1}. A batch is one transaction. */
  static Feed.Write toTables(Database database, History history) {
    boolean isMySql = database.url().startsWith("jdbc:mysql");
    for (int part = 0; part < 2; part++) {
      database.execute(
          "CREATE TABLE part%d (id bigint PRIMARY KEY, n bigint, note text, seq serial, updated %s)"
              .formatted(part, isMySql ? "timestamp(6)" : "timestamptz"),
          "CREATE INDEX by_seq_%1$d ON part%1$d (seq, id)".formatted(part),
          "CREATE INDEX by_time_%1$d ON part%1$d (updated, id)".formatted(part));
    }
    String upsert =
        "INSERT INTO part%1$d (id, n, note, updated) VALUES (%2$d, %3$d, '%4$s', current_timestamp(6)) "
            + (isMySql ? "ON DUPLICATE KEY UPDATE" : "ON CONFLICT (id) DO UPDATE SET")
            + " n = %3$d, note = '%4$s', updated = current_timestamp(6)";
    AtomicReference<Connection> open = new AtomicReference<>();
    return changes -> {
      if (open.get() == null || !open.get().isValid(5)) {
        open.set(database.connect());
        open.get().setAutoCommit(false);
      }
      try (Statement statement = open.get().createStatement()) {
        for (long change : changes) {
          statement.addBatch(
              (history.isDelete(change) ? "DELETE FROM part%d WHERE id = %d" : upsert)
                  .formatted(
                      history.part(change),
                      history.key(change),
                      change,
                      history.record(change).get("note")));
        }
        statement.executeBatch();
        open.get().commit();
      }
    };
  }

  /** Makes the collections {@code part0} and {@code part1}. */
  static Feed.Write toCollections(MongoDatabase database, History history) {
    for (int part = 0; part < 2; part++) {
      database.getCollection("part" + part).createIndex(new Document("updated", 1));
    }
    AtomicLong begun = new AtomicLong(-1);
    return changes -> {
      // A first attempt may have been applied, and a key must not go back to an earlier change.
      boolean isRepeat = begun.getAndSet(changes.get(0)) == changes.get(0);
      Map<Long, Long> lastOfKey = new LinkedHashMap<>();
      changes.forEach(change -> lastOfKey.put(history.key(change), change));
      (isRepeat ? lastOfKey.values() : changes)
          .stream()
              .collect(groupingBy(history::part))
              .forEach(
                  (part, own) ->
                      database
                          .getCollection("part" + part)
                          .bulkWrite(own.stream().map(change -> model(history, change)).toList()));
    };
  }

  static Feed.Write toCsvFiles(Path folder) {
    return changes -> {
      String rows =
          changes.stream()
              .map(History.APPENDS::record)
              .map(record -> record.get("id") + "," + record.get("n") + "," + record.get("note"))
              .collect(joining("\n", "id,n,note\n", "\n"));
      Path draft = Files.writeString(Files.createDirectories(folder).resolve(".draft"), rows);
      Files.move(draft, folder.resolve(changes.get(0) + ".csv"));
    };
  }

  static Feed.Write toS3(String folder) {
    return changes ->
        SeaweedFs.shared()
            .put(folder + "/" + changes.get(0) + ".json", events(changes).getBytes(UTF_8));
  }

  static Feed.Write toWebhook(int port) {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    return changes -> {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create("http://" + Servers.LOOPBACK + ":" + port))
              .timeout(Duration.ofSeconds(20))
              .POST(HttpRequest.BodyPublishers.ofString(events(changes)))
              .build();
      assertThat(client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode())
          .isEqualTo(200);
    };
  }

  private static String events(List<Long> changes) {
    return JsonWriter.text(changes.stream().map(History.APPENDS::record).toList());
  }

  private static WriteModel<Document> model(History history, long change) {
    Document id = new Document("_id", history.key(change));
    Document update =
        new Document("$set", history.record(change))
            .append("$currentDate", new Document("updated", true));
    return history.isDelete(change)
        ? new DeleteOneModel<>(id)
        : new UpdateOneModel<>(id, update, new UpdateOptions().upsert(true));
  }
}
