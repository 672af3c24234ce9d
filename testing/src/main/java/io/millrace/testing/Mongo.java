package io.millrace.testing;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.bson.Document;
import org.jspecify.annotations.Nullable;

/** A real MongoDB server on loopback, with its data in a temporary folder. */
public final class Mongo implements Servers.Server {
  private static @Nullable Mongo shared;
  private static @Nullable Mongo sharedReplicaSet;

  private final Installed server = new Installed("mongodb", "bin/mongod");
  private final int port = Servers.freePort();
  private final String address = "mongodb://" + Servers.LOOPBACK + ":" + port + "/";
  private final MongoClient client =
      MongoClients.create(address + "?serverSelectionTimeoutMS=2000&directConnection=true");
  private final AtomicInteger databases = new AtomicInteger();
  private final List<String> options;
  private Child process;

  public Mongo() {
    this(List.of());
  }

  private Mongo(List<String> options) {
    this.options = options;
    this.process = launch();
  }

  /** A shared replica set of one member, with an oplog of 5 MB that a test can soon overflow. */
  public static synchronized Mongo replicaSet() {
    if (sharedReplicaSet == null) {
      sharedReplicaSet = newReplicaSet();
    }
    return sharedReplicaSet;
  }

  /** One like {@link #replicaSet} that no other test has written to. */
  public static Mongo newReplicaSet() {
    return Servers.untilExit(newReplicaSet(5));
  }

  public static Mongo newReplicaSet(int oplogMegabytes) {
    Mongo set =
        new Mongo(List.of("--replSet=test", "--oplogSize=" + oplogMegabytes, "--syncdelay=1"));
    set.admin(
        "{replSetInitiate: {_id: 'test', members: [{_id: 0, host: '%s:%d'}]}}"
            .formatted(Servers.LOOPBACK, set.port));
    set.process.waitUntil(() -> set.admin("{hello: 1}").getBoolean("isWritablePrimary"));
    return set;
  }

  /** The server that the tests of one JVM share. */
  public static synchronized Mongo shared() {
    if (shared == null) {
      shared = Servers.untilExit(new Mongo());
    }
    return shared;
  }

  public MongoDatabase newDatabase() {
    return client.getDatabase("test_" + databases.incrementAndGet());
  }

  public MongoDatabase database(String name) {
    return client.getDatabase(name);
  }

  public String url(MongoDatabase database) {
    return address + database.getName();
  }

  /** Runs a command on the server as a whole. */
  public Document admin(String json) {
    return client.getDatabase("admin").runCommand(Document.parse(json));
  }

  public void start() {
    process = launch();
  }

  /** Stops the server as a crash would. */
  public void stop() {
    process.close();
  }

  @Override
  public void close() {
    client.close();
    stop();
    Servers.deleteTree(server.folder());
  }

  private Child launch() {
    return server.start(
        Stream.concat(
                options.stream(),
                Stream.of(
                    "--dbpath=.",
                    "--bind_ip=" + Servers.LOOPBACK,
                    "--port=" + port,
                    "--nounixsocket",
                    "--wiredTigerCacheSizeGB=1",
                    "--setParameter=enableTestCommands=1"))
            .toList(),
        () -> admin("{ping: 1}").containsKey("ok"));
  }
}
