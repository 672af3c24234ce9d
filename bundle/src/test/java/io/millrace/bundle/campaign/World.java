package io.millrace.bundle.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mongodb.client.MongoDatabase;
import io.millrace.common.value.JsonReader;
import io.millrace.testing.Broker;
import io.millrace.testing.Database;
import io.millrace.testing.FakeApi;
import io.millrace.testing.Mongo;
import io.millrace.testing.MySql;
import io.millrace.testing.Postgres;
import io.millrace.testing.SeaweedFs;
import io.millrace.testing.Servers;
import io.millrace.testing.TcpProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;

/** The servers of one campaign. Connectors reach each but the broker through a proxy. */
final class World implements Servers.Server {
  /** How long anything may take to recover. */
  static final Duration PATIENCE = Duration.ofMinutes(4);

  static final List<String> JVM =
      List.of("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  final Path folder;
  final Shop shop = new Shop();
  Quota quota;
  Broker broker;
  Postgres postgres;
  MySql mySql;
  Mongo mongo;

  private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();
  private final Map<Integer, TcpProxy> proxies = new LinkedHashMap<>();
  private int apiPort;

  World(Path folder) {
    this.folder = folder;
  }

  void start() throws IOException {
    if (Files.exists(folder)) {
      Servers.deleteTree(folder);
    }
    quota = own(new Quota(folder.resolve("quota.log")));
    broker = own(new Broker(folder.resolve("broker"), JVM));
    postgres = own(new Postgres("-c fsync=off -c wal_level=logical"));
    postgres.createTablespace("quota", quota.folder().resolve("postgres"));
    mySql =
        own(
            new MySql(
                MySql.Flavor.MYSQL,
                "--sync-binlog=0",
                "--innodb-doublewrite=OFF",
                "--innodb-flush-log-at-trx-commit=2"));
    mongo = own(Mongo.newReplicaSet(1000));
    FakeApi api = own(new FakeApi());
    api.answer(shop);
    apiPort = URI.create(api.url()).getPort();
  }

  /** Closes it with the world. */
  <T extends AutoCloseable> T own(T thing) {
    opened.push(thing);
    return thing;
  }

  Collection<TcpProxy> proxies() {
    return proxies.values();
  }

  Map<String, String> settings(Database database) {
    return database.atPort(proxyOf(database.port())).settings();
  }

  Map<String, String> settings(MongoDatabase database) {
    int port = proxyOf(URI.create(mongo.url(database)).getPort());
    return Map.of(
        "connection.url",
        "mongodb://%s:%d/%s?directConnection=true"
            .formatted(Servers.LOOPBACK, port, database.getName()));
  }

  Map<String, String> settingsOfS3(String path) {
    Map<String, String> settings = new HashMap<>(SeaweedFs.shared().settings());
    settings.putAll(Map.of("s3.endpoint", url(SeaweedFs.shared().port()), "path", path));
    return settings;
  }

  Map<String, String> settingsOfShop() {
    return Map.of(
        "adapter.manifest",
        Shop.MANIFEST,
        "base.url",
        url(apiPort),
        "auth.token.url",
        url(apiPort) + "/token",
        "auth.client.id",
        "campaign",
        "auth.client.secret",
        "campaign-secret");
  }

  static Map<?, ?> parse(String json) {
    try {
      return (Map<?, ?>) JsonReader.DECIMALS.read(json.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() {
    try {
      while (!opened.isEmpty()) {
        opened.pop().close();
      }
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private String url(int port) {
    return "http://" + Servers.LOOPBACK + ":" + proxyOf(port);
  }

  private int proxyOf(int port) {
    return proxies.computeIfAbsent(port, this::newProxy).port();
  }

  private TcpProxy newProxy(int port) {
    try {
      return own(new TcpProxy(port));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
