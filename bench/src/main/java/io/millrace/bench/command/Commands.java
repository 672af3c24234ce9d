package io.millrace.bench.command;

import io.millrace.testing.Child;
import io.millrace.testing.Database;
import io.millrace.testing.FakeApi;
import io.millrace.testing.Postgres;
import io.millrace.testing.Release;
import io.millrace.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * The entry point of {@code bench/run commands}. Its arguments name the parts to run; by default
 * all.
 */
public final class Commands {
  private static final List<String> PARTS = List.of("quick", "embedded", "large");
  private static final int RUNS = 3;
  private static final int LARGE = 200_000;
  private static final int HUGE = 2_000_000;
  private static final String TENTH = "10 +Person 10 +person10@example.com +1984-02-03 +10.25";

  private final Path folder;
  private final Timer timer;
  private final People people;

  private Commands(Path folder) throws IOException {
    this.folder = folder;
    timer = new Timer(Release.unpack("cli", folder.resolve("home")), folder);
    people = new People(folder);
    for (int count : List.of(10, LARGE, HUGE)) {
      people.inCsv(count);
    }
  }

  public static void main(String[] arguments) throws Exception {
    List<String> parts = arguments.length == 0 ? PARTS : List.of(arguments);
    if (!PARTS.containsAll(parts)) {
      throw new IllegalArgumentException("The parts are " + PARTS);
    }
    Path folder = Files.createTempDirectory("millrace-commands");
    try {
      Commands commands = new Commands(folder);
      if (parts.contains("quick")) {
        commands.quick();
      }
      if (parts.contains("embedded")) {
        commands.embedded();
      }
      if (parts.contains("large")) {
        commands.large();
      }
      commands.timer.print();
    } finally {
      Servers.deleteTree(folder);
    }
  }

  /** The commands that need no Kafka. */
  private void quick() throws Exception {
    try (FakeApi api = new FakeApi();
        Provider provider = new Provider(folder);
        Postgres postgres = new Postgres("-c wal_level=logical")) {
      Database server = postgres.newDatabase();
      Database file = Database.sqlite(folder.resolve("staff.db"));
      people.inApi(api);
      people.inTable(server);
      people.inTable(file);
      people.linkToTable("sqlite", "DatabaseSourceConnector", file);
      people.linkToTable("postgres", "DatabaseSourceConnector", server);
      people.linkToTable("cdc", "CdcSourceConnector", server);
      for (int run = 0; run < RUNS; run++) {
        timer.time("`completion`", "completion", "complete -F _complete_millrace");
        timer.time("`adapters`", "adapters", "stripe +Stripe");
        timer.time(
            "`scaffold`, 100 endpoints", "scaffold --openapi openapi.yaml", "path: /people100");
        timer.time("`validate`", "validate api.yaml", "api.yaml: ok");
        timer.time("`render`", "render api.yaml", "\"name\" : \"api-sink\"");
        timer.time("`preview`, an API on loopback", "preview api.yaml", TENTH);
        timer.time("`preview`, SQLite", "preview sqlite.yaml", TENTH);
        timer.time("`preview`, PostgreSQL", "preview postgres.yaml", TENTH);
        timer.time("`preview`, CDC of PostgreSQL", "preview cdc.yaml", TENTH);
        timer.time(
            "`login`, with consent at once",
            "login shop.yaml --client-id app --port 0 --by-ip --force",
            "auth.refresh.token: ",
            provider::consent);
        for (int count : List.of(10, HUGE)) {
          timer.time("`preview`, " + csv(count), "preview csv" + count + ".yaml", TENTH);
        }
      }
    }
  }

  /** Those that start a broker and a worker, or talk to them. */
  private void embedded() throws Exception {
    for (int run = 0; run < RUNS; run++) {
      clear();
      timer.time("`demo`", "demo", "persons: 6 read, 2 written, 4 unchanged, 1 deleted");
      load(10);
      timer.time("`remove`, starting the broker", "remove csv10", "csv10-sink: removed");
    }
    try (Child running = timer.start("run csv10.yaml")) {
      running.waitUntil(() -> running.output().contains("10 written"));
      for (int run = 0; run < RUNS; run++) {
        timer.time("`status`, beside a `run`", "status", "csv10-sink +running +1 +0 waiting");
        timer.time("`sync`, beside a `run`", "sync csv10", "a run has begun");
      }
    }
  }

  private void large() throws Exception {
    for (int run = 0; run < RUNS; run++) {
      load(LARGE);
      load(HUGE);
    }
  }

  private void load(int count) throws Exception {
    clear();
    timer.time(
        "`run --once`, " + csv(count),
        "run csv" + count + ".yaml --once",
        String.format(Locale.ROOT, ": %1$,d read, %1$,d written", count));
    people.checkArrived(count);
  }

  private void clear() throws IOException {
    Servers.deleteTree(Files.createDirectories(folder.resolve(".millrace")));
    Files.deleteIfExists(folder.resolve("people.db"));
  }

  private static String csv(int count) {
    return String.format(Locale.ROOT, "a CSV file of %,d rows", count);
  }
}
