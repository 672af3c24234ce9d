package io.millrace.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoDatabase;
import io.millrace.common.config.Settings;
import io.millrace.common.storage.Location;
import io.millrace.common.storage.Storage;
import io.millrace.common.storage.StoredFile;
import io.millrace.common.storage.backend.StorageSettings;
import io.millrace.common.value.JsonReader;
import io.millrace.common.value.Members;
import io.millrace.testing.Database;
import io.millrace.testing.FakeApi;
import io.millrace.testing.Mongo;
import io.millrace.testing.Sample;
import io.millrace.testing.SeaweedFs;
import io.millrace.testing.SinkDriver;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.config.ConfigDef;

/** A sink, and the place that it writes to. */
abstract class SinkSubject extends Subject {
  final SinkDriver driver = new SinkDriver();

  /** Has rows like this one go to a table, collection or file of this name. */
  abstract void prepare(String place, Map<String, Object> like) throws Exception;

  abstract Collection<Map<String, Object>> written() throws Exception;

  /** Makes what the sink has stored, or goes by, a much later release's. */
  abstract void age() throws Exception;

  static final class OfApi extends SinkSubject {
    private static final String MANIFEST =
        "{version: 1, id: shop, base_url: 'https://shop.invalid', params: {place: {}}, endpoints: {items: {write: {method: PUT, path: '/{{ $params.place }}', body: '{{ $records }}', batch: 100}}}}";

    private final FakeApi api = own(new FakeApi());
    private final String address = proxied(api.url());
    private String path;

    OfApi() throws IOException {
      api.answerInTurn(FakeApi.Response.json("{}"));
      settings.putAll(Map.of("adapter.manifest", MANIFEST, "base.url", address));
    }

    @Override
    void prepare(String place, Map<String, Object> like) {
      settings.put("param.place", place);
      path = "/" + place;
    }

    @Override
    Collection<Map<String, Object>> written() throws IOException {
      List<Map<String, Object>> rows = new ArrayList<>();
      for (FakeApi.Request request : api.requests()) {
        assertThat(request.uri().getPath()).isEqualTo(path);
        for (Object row : (List<?>) JsonReader.DECIMALS.read(request.body().getBytes(UTF_8))) {
          rows.add(Members.copy(row));
        }
      }
      return rows;
    }

    @Override
    void age() {
      settings.put("adapter.manifest", new Sample(MANIFEST).ofLaterRelease().text());
    }

    @Override
    void suffer(Trait fault) throws Exception {
      if (fault == Trait.WEB_PAGE) {
        settings.put("base.url", answering(WEB_PAGE));
      } else {
        super.suffer(fault);
      }
    }

    @Override
    void mend() throws Exception {
      settings.put("base.url", address);
      super.mend();
    }
  }

  static final class OfDatabase extends SinkSubject {
    private final Database database;
    private String table;
    private Map<String, Object> like;

    OfDatabase(Logged server) throws IOException {
      database = server.newDatabase();
      settings.putAll(database.atPort(proxied(database.port())).settings());
      settings.put("exactly.once", "true");
    }

    @Override
    void prepare(String place, Map<String, Object> like) {
      Rows.create(database, place, like);
      settings.put("table.name.format", place);
      this.table = place;
      this.like = like;
    }

    @Override
    Collection<Map<String, Object>> written() throws SQLException {
      return Rows.select(database, table, like);
    }

    @Override
    void age() {
      database.execute("UPDATE millrace_offsets SET version = 99");
    }
  }

  static final class OfMongo extends SinkSubject {
    private final MongoDatabase database = Mongo.shared().newDatabase();

    OfMongo() throws IOException {
      settings.put("connection.url", proxied(Mongo.shared().url(database)));
    }

    @Override
    void prepare(String place, Map<String, Object> like) {
      settings.put("collection.name.format", place);
    }

    @Override
    Collection<Map<String, Object>> written() {
      return database
          .getCollection(settings.get("collection.name.format"))
          .find()
          .into(new ArrayList<Map<String, Object>>());
    }

    @Override
    void age() {
      throw new UnsupportedOperationException("It stores only the user's documents");
    }
  }

  static final class OfS3 extends SinkSubject {
    private final SeaweedFs store = SeaweedFs.shared();
    private final String endpoint = proxied(store.settings().get("s3.endpoint"));
    private String folder;

    OfS3() throws IOException {
      settings.putAll(store.settings());
      // During a stall the next file still grows on disk, until it is finished.
      settings.putAll(Map.of("s3.endpoint", endpoint, "roll.ms", "100", "roll.bytes", "8000000"));
    }

    @Override
    void prepare(String place, Map<String, Object> like) {
      folder = store.newFolder() + "/" + place;
      settings.put("path", folder);
    }

    @Override
    Collection<Map<String, Object>> written() throws IOException {
      List<Map<String, Object>> rows = new ArrayList<>();
      for (String file : read("*").values()) {
        for (String line : file.split("\n", 0)) {
          rows.add(Rows.parse(line.getBytes(UTF_8)));
        }
      }
      return rows;
    }

    @Override
    void age() throws IOException {
      read(".millrace-sink/*/*/*.json")
          .forEach(
              (journal, text) ->
                  store.put(journal, new Sample(text).ofLaterRelease().text().getBytes(UTF_8)));
    }

    @Override
    void suffer(Trait fault) throws Exception {
      if (fault == Trait.WEB_PAGE) {
        settings.put("s3.endpoint", answering(WEB_PAGE));
      } else {
        super.suffer(fault);
      }
    }

    @Override
    void mend() throws Exception {
      settings.put("s3.endpoint", endpoint);
      super.mend();
    }

    private Map<String, String> read(String glob) throws IOException {
      Map<String, String> config = new HashMap<>(store.settings());
      config.put("path", folder);
      Settings parsed =
          new Settings(StorageSettings.define(new ConfigDef(), "The folder."), config);
      Map<String, String> files = new TreeMap<>();
      try (Storage storage = new StorageSettings(parsed, config).open(Duration.ofSeconds(30))) {
        for (StoredFile file : storage.list(Location.below(folder, glob))) {
          try (InputStream in = storage.open(file, 0)) {
            files.put(file.name(), new String(in.readAllBytes(), UTF_8));
          }
        }
      }
      return files;
    }
  }
}
