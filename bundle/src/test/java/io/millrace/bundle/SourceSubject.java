package io.millrace.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoDatabase;
import io.millrace.common.storage.FileRoots;
import io.millrace.common.task.RunEnd;
import io.millrace.common.value.JsonWriter;
import io.millrace.converter.FastJsonConverter;
import io.millrace.testing.Database;
import io.millrace.testing.Engine;
import io.millrace.testing.FakeApi;
import io.millrace.testing.Mongo;
import io.millrace.testing.SeaweedFs;
import io.millrace.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.Document;

/** A source, and the place that it reads. */
abstract class SourceSubject extends Subject {
  static final int COPIES = 100;
  private static final String BY_ID =
      "{path: /, query: {from: '{{ $from }}', page: '{{ $page }}'}, records: '.[]', id: .id, paging: {type: page}, cursor: {field: .id, format: number, order: ascending, unique: true}}";
  private static final String WHOLE =
      "{path: /, query: {page: '{{ $page }}'}, records: '.[]', id: .id, paging: {type: page}}";

  final TaskDriver driver = new TaskDriver();

  SourceSubject() {
    settings.putAll(Map.of("topic", ITEMS, "value.converter", FastJsonConverter.class.getName()));
  }

  /** Puts rows into a table, collection or file of this name. A cursor, if any, follows the id. */
  abstract void fill(String place, List<Map<String, Object>> rows) throws Exception;

  /** Offers {@link #COPIES} times the rows, in as many source partitions as it can. */
  abstract void multiply() throws Exception;

  /** Has each run read everything, as change detection needs. */
  void readWhole() {}

  void started() {}

  /** Throws where the connector has told its other side of a failure, and not Connect. */
  boolean hasEnded(String runId) {
    return driver.offsets().values().stream()
        .flatMap(offset -> RunEnd.in(offset).stream())
        .anyMatch(end -> end.id().equals(runId));
  }

  static Stream<String> copies() {
    return IntStream.range(0, COPIES).mapToObj(copy -> "copy" + copy);
  }

  static final class OfApi extends SourceSubject {
    private static final int PAGE = 500;

    private final FakeApi api = own(new FakeApi());
    private volatile Trait fault;

    OfApi() throws IOException {
      settings.put("base.url", proxied(api.url()));
      read(BY_ID, Stream.of(ITEMS));
    }

    @Override
    void fill(String place, List<Map<String, Object>> rows) {
      Map<Integer, byte[]> pages = new ConcurrentHashMap<>();
      api.answer(
          request -> {
            long first = request.number("from", 1) - 1 + (request.number("page", 1) - 1) * PAGE;
            byte[] page =
                pages.computeIfAbsent(
                    (int) Math.max(0, first),
                    from ->
                        Rows.json(rows.stream().skip(from).limit(PAGE).toList()).getBytes(UTF_8));
            if (fault == null || first < 2 * PAGE) {
              return inPieces(page);
            }
            return fault == Trait.WEB_PAGE
                ? WEB_PAGE
                : inPieces(Arrays.copyOf(page, page.length / 2));
          });
    }

    // The server shares this heap, and keeps a copy of each connection's largest write.
    private static FakeApi.Response inPieces(byte[] body) {
      return exchange -> {
        exchange.sendResponseHeaders(200, 0);
        for (int at = 0; at < body.length; at += 8192) {
          exchange.getResponseBody().write(body, at, Math.min(8192, body.length - at));
        }
      };
    }

    @Override
    void multiply() {
      read(WHOLE, copies());
    }

    @Override
    void readWhole() {
      read(WHOLE, Stream.of(ITEMS));
    }

    @Override
    void suffer(Trait next) throws Exception {
      if (next == Trait.WEB_PAGE || next == Trait.CUT_BODY) {
        fault = next;
      } else {
        super.suffer(next);
      }
    }

    @Override
    void mend() throws Exception {
      fault = null;
      super.mend();
    }

    private void read(String read, Stream<String> endpoints) {
      List<String> names = endpoints.toList();
      settings.put("endpoints", String.join(",", names));
      settings.put(
          "adapter.manifest",
          names.stream()
              .map(endpoint -> endpoint + ": {read: " + read + "}")
              .collect(
                  joining(
                      ", ", "{id: shop, base_url: 'https://shop.invalid', endpoints: {", "}}")));
    }
  }

  static class OfDatabase extends SourceSubject {
    final Database database;

    OfDatabase(Database database) throws IOException {
      this.database = database;
      settings.putAll(database.atPort(proxied(database.port())).settings());
      settings.put("cursor.column", ID);
    }

    @Override
    void fill(String place, List<Map<String, Object>> rows) throws Exception {
      settings.put("tables", place);
      Rows.create(database, place, rows.get(0));
      created();
      Rows.insert(database, place, rows);
    }

    void created() throws InterruptedException {}

    @Override
    void multiply() {
      database.execute(
          copies().map("CREATE VIEW %s AS SELECT * FROM items"::formatted).toArray(String[]::new));
      settings.put("tables", "copy*");
    }

    @Override
    final void readWhole() {
      settings.remove("cursor.column");
    }
  }

  /** It finds the rows in its first load, or else in the log. */
  static final class OfLog extends OfDatabase {
    private final boolean loads;

    OfLog(Logged server, boolean loads) throws IOException {
      super(server.newDatabase());
      this.loads = loads;
      readWhole();
      Logged.source(database, ITEMS).forEach(settings::putIfAbsent);
      if (server == Logged.POSTGRES) {
        // The server has few slots, and decodes for each.
        own(
            () ->
                await()
                    .ignoreExceptions()
                    .untilAsserted(
                        () ->
                            database.execute(
                                "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database()")));
      }
    }

    @Override
    void created() throws InterruptedException {
      if (!loads) {
        try (driver) {
          driver.catchUp(settings);
        }
      }
    }

    @Override
    void multiply() {
      // The server stores and logs such text compressed.
      database.execute(
          "INSERT INTO items SELECT id + 1000 * n, body FROM items, "
              + Engine.POSTGRES.numbers(COPIES));
    }
  }

  static final class OfMongo extends SourceSubject {
    private final MongoDatabase database = Mongo.shared().newDatabase();

    OfMongo() throws IOException {
      settings.put("connection.url", proxied(Mongo.shared().url(database)));
      settings.put("cursor.field", ID);
    }

    @Override
    void fill(String place, List<Map<String, Object>> rows) {
      settings.put("collections", place);
      database
          .getCollection(place)
          .insertMany(rows.stream().map(row -> new Document(Rows.plain(row))).toList());
    }

    @Override
    void multiply() {
      copies().forEach(copy -> database.createView(copy, ITEMS, List.of()));
      settings.put("collections", copies().collect(joining(",")));
    }

    @Override
    void readWhole() {
      settings.remove("cursor.field");
    }
  }

  static final class OfFolder extends SourceSubject {
    private final Path folder = Files.createTempDirectory("millrace-promise");
    private Path file;
    private String json;

    OfFolder() throws IOException {
      System.setProperty(FileRoots.PROPERTY, folder.toString());
      own(() -> System.clearProperty(FileRoots.PROPERTY));
      own(() -> Servers.deleteTree(folder));
      settings.putAll(Map.of("path", folder.toString(), "settle.ms", "0", "key.fields", ID));
    }

    @Override
    void fill(String place, List<Map<String, Object>> rows) throws IOException {
      file = folder.resolve(place + ".json");
      json = Rows.json(rows);
      mend();
    }

    @Override
    void multiply() throws IOException {
      for (String copy : copies().toList()) {
        Files.createLink(folder.resolve(copy + ".json"), file);
      }
    }

    @Override
    void suffer(Trait fault) throws IOException {
      Files.writeString(
          file, fault == Trait.CUT_BODY ? json.substring(0, FAULT_AFTER_BYTES) : "<html></html>");
    }

    @Override
    void mend() throws IOException {
      Files.writeString(file, json);
    }
  }

  static final class OfS3 extends SourceSubject {
    private final SeaweedFs store = SeaweedFs.shared();
    private final String endpoint = proxied(store.settings().get("s3.endpoint"));
    private String object;
    private byte[] lines;

    OfS3() throws IOException {
      settings.putAll(store.settings());
      settings.putAll(Map.of("path", store.newFolder(), "s3.endpoint", endpoint, "key.fields", ID));
    }

    @Override
    void fill(String place, List<Map<String, Object>> rows) {
      object = settings.get("path") + "/" + place + ".jsonl";
      lines =
          rows.stream()
              .map(row -> JsonWriter.text(Rows.plain(row)) + "\n")
              .collect(joining())
              .getBytes(UTF_8);
      store.put(object, lines);
    }

    @Override
    void multiply() {
      throw new UnsupportedOperationException();
    }

    @Override
    void suffer(Trait fault) throws Exception {
      // A file that has been read is not looked at again.
      store.put(object.replace(".jsonl", "-next.jsonl"), lines);
      if (fault == Trait.WEB_PAGE || fault == Trait.CUT_BODY) {
        settings.put(
            "s3.endpoint",
            answering(fault == Trait.WEB_PAGE ? WEB_PAGE : FakeApi.Response.json("")));
      } else {
        super.suffer(fault);
      }
    }

    @Override
    void mend() throws Exception {
      settings.put("s3.endpoint", endpoint);
      super.mend();
    }
  }
}
