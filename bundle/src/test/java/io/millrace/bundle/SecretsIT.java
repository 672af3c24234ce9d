package io.millrace.bundle;

import static io.millrace.bundle.Stack.BROKER;
import static io.millrace.bundle.Stack.eventually;
import static io.millrace.bundle.TalkativeWorker.commits;
import static io.millrace.bundle.TalkativeWorker.records;
import static io.millrace.bundle.TalkativeWorker.topics;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.tools.attach.AttachNotSupportedException;
import io.millrace.cli.job.References;
import io.millrace.common.value.JsonWriter;
import io.millrace.testing.Child;
import io.millrace.testing.MutualTls;
import io.millrace.testing.Servers;
import io.millrace.testing.Shared;
import io.millrace.testing.Worker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.management.JMException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Connector;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * No secret leaves. Each is a marker, each connector gets into trouble on a worker that logs all it
 * can, and then everything that Millrace has written is searched.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SecretsIT {
  private static final Path FOLDER = Stack.FOLDER.resolve("secrets");

  // A connector's name, which is no secret. Finding it shows that a place is really searched.
  private static final String DECOY = "Hd3nTb8yLc";

  private final Markers markers = new Markers("Qz7kWm4xRv", FOLDER.resolve("provided"));
  private final Markers decoys = new Markers(DECOY, FOLDER);
  private final Map<String, String> replies = new TreeMap<>();

  @AutoClose private final Telltale telltale = new Telltale(markers);
  @AutoClose private MutualTls tls;
  @AutoClose private ServerSocket silent;
  @AutoClose private Worker worker;
  private List<Trials.Trial> trials;
  private int webhookPort;

  @BeforeAll
  @Timeout(value = 6, unit = TimeUnit.MINUTES)
  void getIntoTrouble() throws Exception {
    tls = new MutualTls(Files.createDirectories(FOLDER), "not JSON");
    silent = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    FutureTask<Worker> starting = new FutureTask<>(() -> TalkativeWorker.start(FOLDER));
    new Thread(starting).start();
    try {
      trials = trials();
    } finally {
      worker = starting.get();
    }
    Stream.of(Trials.INPUT, Trials.OUTPUT, Trials.TOPICS + "unreadable")
        .forEach(BROKER::createTopic);
    try (KafkaProducer<String, String> producer = BROKER.producer()) {
      producer.send(new ProducerRecord<>(Trials.INPUT, "1", "{\"id\":1}")).get();
    }

    trials.forEach(
        trial -> replies.put(trial.name(), worker.put(trial.name(), trial.config()).toString()));
    eventually()
        .pollInterval(Duration.ofSeconds(1))
        .untilAsserted(() -> assertThat(signsToCome()).isEmpty());
    HttpRequest forged =
        HttpRequest.newBuilder(URI.create("http://" + Servers.LOOPBACK + ":" + webhookPort))
            .header("X-Signature", "00")
            .POST(HttpRequest.BodyPublishers.ofString("{}"))
            .build();
    HttpResponse<String> refusal =
        HttpClient.newHttpClient().send(forged, HttpResponse.BodyHandlers.ofString());
    assertThat(refusal.statusCode()).isEqualTo(401);
    replies.put("the forged webhook", refusal.body());
  }

  @Test
  void eachConnectorAndEachSecretSettingHasATrial() {
    Set<String> marked =
        trials.stream()
            .flatMap(trial -> trial.config().entrySet().stream())
            .filter(setting -> setting.getValue().contains("${directory:"))
            .map(
                setting ->
                    setting.getKey().replaceFirst("^(value\\.converter|transforms\\.map)\\.", ""))
            .collect(Collectors.toSet());

    assertThat(trials.stream().map(Trials.Trial::connector))
        .containsAll(connectors().map(Plugin::name).toList());
    assertThat(marked)
        .containsAll(Plugin.all().stream().flatMap(SecretsIT::secretSettings).toList());
  }

  @Test
  void theLogHasNone() {
    String log = worker.process().output();

    assertThat(log)
        .containsPattern("(DEBUG|TRACE) io\\.millrace")
        .contains("TRACE io.debezium", "TRACE org.mariadb", "DEBUG org.mongodb", "FINEST");

    assertClean(log);
    assertThat(Shared.checkout().resolve("docs/secrets.md"))
        .content()
        .contains(TalkativeWorker.HELD_AT_INFO);
  }

  @Test
  void theRestApiShowsNone() {
    StringBuilder shown =
        new StringBuilder(worker.get("/connectors?expand=status&expand=info").toPrettyString());
    for (JsonNode name : worker.get("/connectors")) {
      shown.append(worker.get("/connectors/" + name.asText() + "/tasks").toPrettyString());
    }

    assertClean(shown + String.join("\n", replies.values()));
  }

  @Test
  void validationShowsNone() {
    StringBuilder shown = new StringBuilder();
    trials.forEach(trial -> shown.append(validate(trial, List.of())));
    for (Plugin plugin : connectors().toList()) {
      Trials.Trial trial =
          trials.stream()
              .filter(any -> any.connector().equals(plugin.name()))
              .findFirst()
              .orElseThrow();
      List<String> settings = secretSettings(plugin).toList();
      shown.append(validate(trial, settings));
      // The first wrong setting ends a check. The adapters' own connectors share all of theirs.
      if (!trial.name().equals(plugin.name().replace("Connector", ""))) {
        settings.forEach(setting -> shown.append(validate(trial, List.of(setting))));
      }
    }

    assertClean(shown.toString());
  }

  @Test
  void noTopicAndNoOffsetHasAny() {
    assertThat(topics()).contains(Trials.TOPICS + "state");
    assertClean(String.join("\n", records(topics())) + worker.stored("offsets") + commits(trials));
  }

  @Test
  void noMetricHasAny() throws IOException, JMException, AttachNotSupportedException {
    String metrics = TalkativeWorker.metrics(worker);

    assertThat(metrics).contains("io.millrace:", "debezium.");
    assertClean(metrics);
  }

  @Test
  void anotherOriginGetsNone() {
    assertThat(telltale.toldToStranger())
        .isNotEmpty()
        .allSatisfy(request -> assertThat(markers.leaksIn(request.toString())).isEmpty());
  }

  @Test
  void theCommandLineShowsNone(@TempDir Path folder) throws IOException {
    try (Cli cli = new Cli(folder)) {
      String valid =
          save(
              cli,
              DECOY
                  + " failed proxy registry-url token-refused kafka-refused s3-source postgres-source postgres-tls mongo-source hashed");
      String wrong =
          save(cli, "postgres-login postgres-mistyped mongo-mistyped kafka-mistyped tls-locked");
      String broken =
          cli.save("broken.yaml", "name: a\nsource: {auth.token: \"" + markers.next() + "\"}\n");
      Function<String, Child> start = line -> cli.start(line.split(" ", -1));
      Map<Child, String> commands =
          Map.of(
              start.apply("render " + valid), "is left out",
              start.apply(String.join(" ", "validate --live", valid, wrong, broken)),
                  "behind a password",
              start.apply("preview --verbose " + save(cli, "bearer")), "[redacted]",
              start.apply("status --connect " + worker.url() + " --kafka " + BROKER.address()),
                  "[redacted]",
              start.apply("run --once --verbose failed.json"), "[redacted]");

      StringBuilder shown = new StringBuilder();
      commands.forEach(
          (command, sign) -> {
            command.exitCode();
            assertThat(command.output()).contains(sign);
            shown.append(command.output());
          });
      assertClean(shown + Files.readString(folder.resolve(".millrace/millrace.log")));
    }
  }

  /** Writes trials with their secrets into files. Both lists of names have spaces between them. */
  private String save(Cli cli, String names) {
    return Stream.of(names.split(" ", -1))
        .map(
            name ->
                cli.save(
                    name + ".json",
                    JsonWriter.text(Map.of("name", "own-" + name, "config", literal(trial(name))))))
        .collect(joining(" "));
  }

  /** Newer workers hide what a provider gave, so here the secrets stand in the request. */
  private String validate(Trials.Trial trial, List<String> spoiled) {
    Map<String, String> config = literal(trial);
    config.put("name", trial.name());
    spoiled.forEach(setting -> config.put(setting, markers.next() + " é"));
    // Not the talkative one, whose REST server logs the requests.
    Worker.Answer answer =
        Stack.WORKER.call(
            "PUT", "/connector-plugins/" + trial.connector() + "/config/validate", config);
    assertThat(answer.status()).as("%s", answer.body()).isEqualTo(200);
    return answer.body().findValues("value").stream().map(value -> value + "\n").collect(joining());
  }

  private static Map<String, String> literal(Trials.Trial trial) {
    return References.resolve(trial.name(), trial.config());
  }

  private void assertClean(String text) {
    assertThat(markers.leaksIn(text)).isEmpty();
    assertThat(decoys.leaksIn(text)).as("the decoy").isNotEmpty();
  }

  private List<Trials.Trial> trials() throws IOException, GeneralSecurityException {
    Trials all = new Trials(markers, telltale.url());
    ApiTrials apis = new ApiTrials(all, markers);
    apis.sources();
    apis.sinks();
    apis.eachAuthInEachTrouble();
    apis.logins();
    apis.adapters();
    webhookPort = apis.listener();

    ServiceTrials services = new ServiceTrials(all, apis, markers);
    services.stores();
    services.registries();
    services.tls(tls, FOLDER);

    DatabaseTrials databases = new DatabaseTrials(all, markers);
    String password = URLEncoder.encode(markers.next(), UTF_8);
    Path store = tls.copyOfStore(FOLDER.resolve("trusted.p12"), password);
    databases.postgres(silent.getLocalPort());
    databases.mySql(Logged.MYSQL, store, password);
    databases.mySql(Logged.MARIADB, store, password);
    databases.mongo(silent.getLocalPort());

    all.add(
        DECOY,
        "ApiSource",
        "adapter=cisa-kev\nbase.url=API/down\nretry.attempts=0\nretry.backoff.ms=60000",
        "RUNNING");
    return all.all();
  }

  private List<String> signsToCome() {
    JsonNode statuses = worker.get("/connectors?expand=status");
    List<String> records =
        new ArrayList<>(records(List.of(Trials.OUTPUT, Trials.TOPICS + "unreadable")));
    records.addAll(worker.stored("offsets").lines().toList());
    List<String> missing = new ArrayList<>();
    for (Trials.Trial trial : trials) {
      Pattern name = Pattern.compile("[\\[\".=]" + trial.name() + "[\",]");
      String seen =
          replies.get(trial.name()).replaceFirst("^Answer\\[status=20.*", "")
              + statuses.path(trial.name())
              + (trial.name().equals("sink-waiting") ? commits(List.of(trial)) : "")
              + records.stream().filter(name.asPredicate()).collect(joining("\n"));
      trial.signs().stream()
          .filter(sign -> !Pattern.compile(sign).matcher(seen).find())
          .forEach(
              sign ->
                  missing.add(
                      "\n"
                          + trial.name()
                          + " lacks "
                          + sign
                          + " in "
                          + seen.replaceAll("\\\\n\\\\tat [^\\\\]*", "")
                              .replaceFirst("(?s)(.{900}).*", "$1")));
    }
    return missing;
  }

  private Trials.Trial trial(String name) {
    return trials.stream().filter(trial -> trial.name().equals(name)).findFirst().orElseThrow();
  }

  private static Stream<Plugin> connectors() {
    return Plugin.all().stream().filter(plugin -> Connector.class.isAssignableFrom(plugin.type()));
  }

  private static Stream<String> secretSettings(Plugin plugin) {
    return plugin.keys().stream()
        .filter(key -> key.type == ConfigDef.Type.PASSWORD)
        .map(key -> key.name);
  }
}
