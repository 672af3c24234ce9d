package io.millrace.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.config.Node;
import io.millrace.common.value.JsonWriter;
import io.millrace.testing.Child;
import io.millrace.testing.Database;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.Postgres;
import io.millrace.testing.Servers;
import io.millrace.testing.Shared;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command line, from its release zip, in a path with a space. */
class CommandLineIT {
  private static final String CONTACTS = "hubspot-to-postgres.yaml";

  @TempDir private Path folder;
  @AutoClose private final FakeApi api = new FakeApi();
  private final FakeHubSpot hubSpot = new FakeHubSpot(250);
  @AutoClose private Cli cli;

  @BeforeEach
  void open() {
    cli = new Cli(folder);
  }

  @Test
  void theDemoShowsTheRowsThatArrived() {
    assertThat(cli.finish(0, "demo"))
        .contains("8 read, 8 written")
        .containsPattern("108 +hugo.marchand@example.com +Hugo")
        .contains("signals: 11 read, 11 written")
        .contains("persons: 6 read, 2 written, 4 unchanged, 1 deleted")
        .containsPattern("0058 +Elif .* 0\\R")
        .contains("0070,Greta Holm,greta.holm@example.com,Sales")
        .doesNotContain("0058,Elif", "may be cut off")
        .containsPattern(
            "0\\.6\\d+ +cisa-kev +Acme Gateway TLS side channel +\\[\"TLS\",\"side channel\"]");
    assertThat(Database.sqlite(folder.resolve(".millrace/demo/crm.db")).count("contacts"))
        .isEqualTo(8);
  }

  @Test
  void theNightlyImportChangesWhatChangedAndDeactivatesThoseWhoLeft() throws IOException {
    Path examples = Shared.checkout().resolve("config-examples");
    String link = examples.resolve("person-import.yaml").toString();
    Path file = Files.copy(examples.resolve("persons.csv"), folder.resolve("persons.csv"));
    Database people = Database.sqlite(folder.resolve("people.db"));
    assertThat(cli.finish(0, "run", link, "--once")).contains("persons: 6 read, 6 written");
    people.execute("UPDATE person SET department = 'by hand' WHERE personnel_no = '0017'");

    Files.writeString(
        file,
        Files.readString(file)
            .replace("1988;Sales", "1988;Finance")
            .replaceFirst("0064;.*", "0070;Greta;Holm;greta.holm@example.com;01.01.2001;Sales"));

    assertThat(cli.finish(0, "run", link, "--once"))
        .contains("6 read, 2 written, 4 unchanged, 1 deleted");
    assertThat(
            people.rows(
                "SELECT personnel_no, name, born, department, active FROM person ORDER BY 1"))
        .containsExactly(
            "0017|Ada Lindqvist|1984-02-03|by hand|1",
            "0023|Bruno Käser|1979-11-17|Logistics|1",
            "0031|Chioma Eze|1992-02-29|Research; Development|1",
            "0042|Dmitri Volkov|1988-07-08|Finance|1",
            "0058|Elif Şahin|1995-09-21|Sales|1",
            "0064|Farid Haddad|1990-04-12|Logistics|0",
            "0070|Greta Holm|2001-01-01|Sales|1");
  }

  @Test
  void tenSourcesFillOneTableWhileOneIsDownAndAReviewedRowStays() throws IOException {
    try (PublicApis apis = new PublicApis()) {
      Database database = Database.sqlite(folder.resolve("signals.db"));
      String link = save(apis.link(database).value());
      apis.fake("Reddit").fill(300, Duration.ofDays(10));
      apis.server("CisaKev").answerInTurn(Response.status(403, "Access Denied"));

      assertThat(cli.finish(1, "run", link, "--once"))
          .contains(
              "signals-cisakev-source failed",
              "does not reach back",
              "266 read, 266 written",
              " 0 rejected");
      assertThat(database.rows("SELECT count(DISTINCT source), min(score) > 0.3 FROM signals"))
          .containsExactly("9|1");

      database.execute(
          "UPDATE signals SET review = 'accepted' WHERE dedup_key = 'nvd:CVE-2026-10001'");
      apis.fake("Nvd").edit(1);
      apis.fake("Nvd").edit(2);
      apis.server("CisaKev").answer(apis.fake("CisaKev"));

      assertThat(cli.finish(0, "run", link, "--once")).contains("4 read");
      assertThat(database.rows("SELECT count(DISTINCT source), count(*) FROM signals"))
          .containsExactly("10|268");
      assertThat(
              database.rows(
                  "SELECT signal_text, review FROM signals WHERE source = 'nvd' ORDER BY 1"))
          .containsExactly("row1v1x|accepted", "row2v2x|pending");
    }
  }

  @Test
  void aSecondRunGoesOnFromTheStoredCursor() throws IOException {
    String issue =
        "[{\"id\":%d,\"number\":1,\"title\":\"t\",\"user\":{\"login\":\"ann\"},\"state\":\"open\",\"updated_at\":\"%s\"}]";
    api.answerInTurn(
        Response.json(issue.formatted(3495762524L, "2026-03-01T10:00:00Z")),
        Response.json(issue.formatted(2, "2026-03-02T10:00:00Z")));
    Database database = Database.sqlite(folder.resolve("issues.db"));
    String link = save(Examples.link("own-api-to-sqlite.yaml", api, database).value());

    assertThat(cli.finish(0, "run", link, "--once")).contains("issues: 1 read, 1 written");
    assertThat(cli.finish(0, "run", link, "--once")).contains("issues: 1 read, 1 written");

    assertThat(api.requests())
        .extracting(request -> request.query("since"))
        .containsExactly(null, "2026-03-01T09:55:00Z");
    assertThat(database.rows("SELECT id, author FROM issues ORDER BY id"))
        .containsExactly("2|ann", "3495762524|ann");
  }

  @Test
  void runsOnLoopbackUntilItIsStoppedAndKeepsNoSecret() throws IOException {
    api.answer(hubSpot);
    Database database = Postgres.shared().newDatabase();
    String link =
        save(
            Examples.link(CONTACTS, api, database)
                .with(List.of("source", "poll.interval.ms"), 500)
                .with(List.of("source", "auth.token"), Stack.TOKEN)
                .value());
    Child command = cli.start("run", link);
    command.waitUntil(() -> database.count("contacts") == 250);
    hubSpot.emails.put(7L, "new@example.org");
    command.waitUntil(
        () ->
            database.count("contacts WHERE email = 'new@example.org'") == 1
                && command.output().contains("written"));

    assertThat(cli.finish(1, "run", link)).contains("Another millrace command is using .millrace");
    assertOnlyGuardedLoopbackPorts(command.handle());
    command.handle().destroy();

    assertThat(command.exitCode()).isEqualTo(143);
    assertThat(command.output()).doesNotContain("millrace:", "Exception");
    assertThat(folder.resolve(".millrace/kafka/.kafka_cleanshutdown")).exists();
    try (Stream<Path> files = Files.walk(folder.resolve(".millrace"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(new String(Files.readAllBytes(file), UTF_8))
            .doesNotContain(Stack.TOKEN, Postgres.PASSWORD);
      }
    }
  }

  @Test
  void postsConnectorJsonToAClusterAndFailsWithTheCause() throws IOException {
    api.answer(request -> Response.status(403, "{\"message\":\"missing scopes\"}"));
    Database database = Postgres.shared().newDatabase();
    String source =
        save(Map.of("name", "remote-source", "config", Examples.hubSpotSource(api, "remote")));
    String sink =
        save(Map.of("name", "remote-sink", "config", Examples.postgresSink(database, "remote")));
    String[] command = {
      "run",
      source,
      sink,
      "--once",
      "--connect",
      Stack.WORKER.url(),
      "--kafka",
      Stack.BROKER.address()
    };

    assertThat(cli.finish(1, command))
        .contains("remote-source failed", "answered 403", "missing scopes")
        .doesNotContain("\tat ");
    api.answer(hubSpot);
    assertThat(cli.finish(0, command)).contains("250 read, 250 written");

    assertThat(database.count("contacts")).isEqualTo(250);
    Stack.WORKER.deleteAll();
  }

  @Test
  void aRejectedRecordOrAWrongSettingEndsWithAFailure() throws IOException {
    api.answer(hubSpot);
    Database database = Postgres.shared().newDatabase();
    database.execute(
        "CREATE TABLE contacts (id int PRIMARY KEY CHECK (id <> 7), email text, first_name text, last_name text, updated_at timestamptz)");
    Node link = Examples.link(CONTACTS, api, database);
    String wrong = save(link.with(List.of("destination", "auto.creat"), true).value());

    assertThat(cli.finish(1, "run", wrong, "--connect", Stack.WORKER.url()))
        .contains("contacts-sink: auto.creat: unknown setting");
    assertThat(Stack.WORKER.get("/connectors")).isEmpty();
    assertThat(cli.finish(1, "run", save(link.value()), "--once"))
        .contains("250 read, 249 written, 0 unchanged, 0 deleted, 1 rejected");
    assertThat(database.count("contacts")).isEqualTo(249);
  }

  // Linux lists a process's sockets under /proc; 0A is the state LISTEN.
  private static void assertOnlyGuardedLoopbackPorts(ProcessHandle process) throws IOException {
    Path proc = Path.of("/proc/" + process.pid());
    if (!Files.exists(proc)) {
      return;
    }
    Set<String> sockets = new HashSet<>();
    for (File descriptor : proc.resolve("fd").toFile().listFiles()) {
      try {
        sockets.add(Files.readSymbolicLink(descriptor.toPath()).toString());
      } catch (NoSuchFileException closedMeanwhile) {
        // It was no listening socket, then.
      }
    }
    List<String> lines = new ArrayList<>(Files.readAllLines(proc.resolve("net/tcp")));
    if (Files.exists(proc.resolve("net/tcp6"))) {
      lines.addAll(Files.readAllLines(proc.resolve("net/tcp6")));
    }
    List<String> listening =
        lines.stream()
            .map(line -> line.strip().split("\\s+", -1))
            .filter(cells -> cells[3].equals("0A") && sockets.contains("socket:[" + cells[9] + "]"))
            .map(cells -> cells[1])
            .toList();
    assertThat(listening).hasSize(3).allMatch(address -> address.contains("0100007F:"));
    assertThat(listening)
        .map(
            address ->
                httpStatus(Integer.parseInt(address.substring(address.indexOf(':') + 1), 16)))
        .containsExactlyInAnyOrder(401, -1, -1);
  }

  private static int httpStatus(int port) {
    try {
      return ((java.net.HttpURLConnection)
              URI.create("http://" + Servers.LOOPBACK + ":" + port + "/connectors")
                  .toURL()
                  .openConnection())
          .getResponseCode();
    } catch (IOException notHttp) {
      return -1;
    }
  }

  private String save(Object document) throws IOException {
    return Files.writeString(
            Files.createTempFile(folder, "job", ".json"), JsonWriter.text(document))
        .toString();
  }
}
