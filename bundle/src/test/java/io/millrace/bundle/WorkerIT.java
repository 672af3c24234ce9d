package io.millrace.bundle;

import static io.millrace.bundle.Stack.BROKER;
import static io.millrace.bundle.Stack.WORKER;
import static io.millrace.bundle.Stack.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.testing.Database;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.InTurn;
import io.millrace.testing.Postgres;
import io.millrace.testing.Shared;
import io.millrace.testing.Worker;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The release zip in a stock worker, driven over REST. */
class WorkerIT {
  private static final String KAFKAS_JSON = "org.apache.kafka.connect.json.JsonConverter";

  @AutoClose private final FakeApi api = new FakeApi();
  private final Database database = Postgres.shared().newDatabase();

  @AfterEach
  void noSecretHasLeaked() {
    WORKER.deleteAll();
    assertThat(WORKER.process().output() + WORKER.stored("configs", "offsets", "status"))
        .doesNotContain(Stack.TOKEN, Postgres.PASSWORD);
  }

  @Test
  void recordedHubSpotContactsArriveExactly() throws IOException {
    String first = Shared.text("recorded/hubspot/contacts-list-b.json");
    String second = Shared.text("recorded/hubspot/contacts-list-a.json");
    FakeHubSpot empty = new FakeHubSpot(0);
    // A batch of details has the shape of a page.
    api.answer(
        request -> {
          String sent = request.uri() + " " + request.body();
          if (sent.contains("after=52") || sent.contains("\"51854903509\"")) {
            return Response.json(second);
          }
          return sent.endsWith("?limit=100&properties=hs_object_id ") || sent.contains("\"51\"")
              ? Response.json(first)
              : empty.answer(request);
        });

    WORKER.deploy("recorded-sink", Examples.postgresSink(database, "recorded"));
    WORKER.deploy("recorded-source", Examples.hubSpotSource(api, "recorded"));

    eventually()
        .untilAsserted(
            () ->
                assertThat(database.rows("SELECT * FROM contacts ORDER BY id"))
                    .containsExactly(
                        "51|user1@example.com|First1|Last1|2022-07-08T03:16:44.972Z",
                        "51854903509|user1@example.com|First1|NULL|2024-10-21T02:57:29.952Z"));
    eventually().until(() -> WORKER.offset("recorded-source").path("run.records").asInt() == 2);
    assertThat(api.requests())
        .extracting(request -> request.query("after"))
        .containsSubsequence("52", "51854903510");
  }

  @ParameterizedTest
  @ValueSource(strings = {KAFKAS_JSON, "io.millrace.converter.FastJsonConverter"})
  void recordedGitHubIssuesArriveWholeAndExactly(String converter)
      throws IOException, SQLException {
    String reply = Shared.text("recorded/github/issues-b.json");
    api.answerInTurn(
        Response.json(reply)
            .header(
                "Link",
                "<"
                    + api.url()
                    + "/repositories/515435940/issues?per_page=3&page=2>; rel=\"next\""),
        Response.json("[]"));
    String name = "issues-" + converter.length();
    Map<String, String> source = Examples.hubSpotSource(api, name);
    Examples.link("own-api-to-sqlite.yaml", api, database)
        .get("source")
        .fields()
        .forEach((setting, value) -> source.put(setting, value.text()));
    source.putAll(Map.of("endpoints", "issues", "value.converter", converter));
    Map<String, String> sink = Examples.postgresSink(database, name);
    sink.keySet().removeIf(setting -> setting.startsWith("transforms"));
    sink.putAll(Map.of("table.name.format", "issues", "value.converter", converter));

    WORKER.deploy(name + "-source", source);
    WORKER.deploy(name + "-sink", sink);

    eventually().until(() -> database.count("issues") == 3);
    try (Connection connection = database.connect();
        PreparedStatement same =
            connection.prepareStatement(
                "SELECT count(*) FROM issues JOIN jsonb_array_elements(?::jsonb) sent ON sent = to_jsonb(issues)")) {
      same.setString(1, reply);
      ResultSet count = same.executeQuery();
      count.next();
      assertThat(count.getInt(1)).isEqualTo(3);
    }
    eventually()
        .until(
            () ->
                WORKER
                    .offset(name + "-source")
                    .path("watermark")
                    .asText()
                    .equals("2022-07-19T04:39:16Z"));
  }

  @Test
  void allContactsArriveAlthoughTheWorkerIsKilledAndALaterEditFollows() {
    FakeHubSpot hubSpot = new FakeHubSpot(100_000);
    CountDownLatch killed = new CountDownLatch(1);
    api.answer(
        request -> {
          if (request.number("after", 1) > 60_000) {
            killed.await();
          }
          return hubSpot.answer(request);
        });
    Map<String, String> source = Examples.hubSpotSource(api, "generated");
    source.put("poll.interval.ms", "200");
    WORKER.deploy("generated-source", source);
    WORKER.deploy("generated-sink", Examples.postgresSink(database, "generated"));
    eventually()
        .pollInterval(Duration.ofMillis(10))
        .until(
            () ->
                WORKER.offset("generated-source").path("load.windows").asText().matches(".*\\d01.*")
                    && database.count("contacts") > 0);

    WORKER.process().close();
    assertThat(database.count("contacts")).isLessThanOrEqualTo(60_000);
    killed.countDown();
    WORKER.killAndRestart();

    eventually()
        .until(
            () ->
                database.count(
                        "contacts WHERE email = 'user' || id || '@example.com' AND first_name = 'Zoë ' || id AND last_name IS NULL")
                    == 100_000);
    hubSpot.emails.put(77L, "Moved@example.org");
    eventually()
        .until(
            () ->
                database
                    .rows("SELECT email FROM contacts WHERE id = '77'")
                    .equals(List.of("moved@example.org")));
    assertThat(database.count("contacts")).isEqualTo(100_000);
  }

  @Test
  void offsetsCanBeReadEditedAndResetOverRest() {
    api.answer(
        request ->
            Response.json(
                LongStream.rangeClosed(request.number("since", 1), 5)
                    .mapToObj(id -> "{\"id\":" + id + "}")
                    .collect(joining(",", "[", "]"))));
    Map<String, String> source = Examples.numbers(api, "edited");
    source.putAll(Map.of("accounts", "acme", "param.store", "north"));
    WORKER.deploy("edited", source);
    eventually().until(() -> WORKER.offset("edited").path("watermark").asInt() == 5);
    JsonNode partition = WORKER.get("/connectors/edited/offsets").at("/offsets/0/partition");
    Function<Object, Worker.Answer> edit =
        watermark ->
            WORKER.call(
                "PATCH",
                "/connectors/edited/offsets",
                Map.of(
                    "offsets",
                    List.of(
                        Map.of("partition", partition, "offset", Map.of("watermark", watermark)))));

    stop("edited");
    assertThat(edit.apply("soon").body().path("message").asText())
        .contains("'watermark' is malformed");
    assertThat(edit.apply(3).status()).isEqualTo(200);
    WORKER.call("PUT", "/connectors/edited/resume", null);
    eventually().until(() -> BROKER.records("edited").size() == 7);
    stop("edited");
    assertThat(WORKER.call("DELETE", "/connectors/edited/offsets", null).status()).isEqualTo(200);
    WORKER.call("PUT", "/connectors/edited/resume", null);

    eventually()
        .untilAsserted(
            () ->
                assertThat(BROKER.records("edited"))
                    .extracting(ConsumerRecord::key)
                    .containsExactly("1", "2", "3", "4", "5", "4", "5", "1", "2", "3", "4", "5"));
  }

  @Test
  void aWrongOrUnknownSettingIsA400ThatNamesIt() {
    Map<String, String> source = Examples.hubSpotSource(api, "unused");
    source.put("endpoint", "contacts");
    Map<String, String> sink = Examples.postgresSink(database, "unused");
    sink.put("connection.password", "${env:NOT_SET}");
    Map<String, String> mapped = Examples.postgresSink(database, "unused");
    mapped.put("transforms.map.fields", "email: {from: a, steps: [trimm]}");

    Map.of(
            "endpoint: unknown setting; did you mean 'endpoints'?",
            source,
            "connection.password: the config provider",
            sink,
            "did you mean 'trim'?",
            mapped)
        .forEach(
            (message, config) -> {
              Worker.Answer answer = WORKER.put("wrong", config);
              assertThat(answer.status()).isEqualTo(400);
              assertThat(answer.body().path("message").asText()).contains(message);
            });
  }

  @Test
  void anHtmlPageMovesNoPositionAndAnErrorShowsNoToken() {
    api.answerInTurn(Response.json("<html>Maintenance; you sent " + Stack.TOKEN + "</html>"));
    Map<String, String> source = Examples.hubSpotSource(api, "html");
    source.putAll(Map.of("retry.attempts", "2", "retry.backoff.ms", "1"));

    WORKER.deploy("html-source", source);

    eventually()
        .untilAsserted(
            () -> assertThat(WORKER.trace("html-source")).contains("HTML", "you sent [redacted]"));
    assertThat(WORKER.get("/connectors/html-source/offsets").path("offsets")).isEmpty();
  }

  @Test
  void aRefusedRowGoesToTheDeadLetterQueueOrFailsTheTask() {
    BROKER.createTopic("ages");
    try (KafkaProducer<String, String> producer = BROKER.producer()) {
      for (int id = 0; id < 100; id++) {
        String value =
            """
            {"schema":{"type":"struct","fields":[{"field":"id","type":"int64"},{"field":"age","type":"int32"}]},"payload":{"id":%d,"age":%d}}"""
                .formatted(id, id == 40 ? -1 : 30);
        Future<?> unused = producer.send(new ProducerRecord<>("ages", value));
      }
    }
    Map<String, String> sink =
        new HashMap<>(
            Map.of(
                "connector.class",
                "DatabaseSinkConnector",
                "topics",
                "ages",
                "connection.url",
                database.url(),
                "connection.user",
                Postgres.USER,
                "connection.password",
                "${env:DATABASE_PASSWORD}"));
    database.execute(
        "CREATE TABLE ages (id bigint PRIMARY KEY, age int CONSTRAINT born CHECK (age >= 0))");

    WORKER.deploy("ages-strict", sink);
    eventually()
        .untilAsserted(
            () -> assertThat(WORKER.trace("ages-strict")).contains("offset 40 of ages-0", "born"));
    assertThat(database.count("ages")).isEqualTo(99);

    database.execute("TRUNCATE ages");
    sink.putAll(
        Map.of(
            "errors.tolerance",
            "all",
            "errors.deadletterqueue.topic.name",
            "ages.rejected",
            "errors.deadletterqueue.topic.replication.factor",
            "1",
            "errors.deadletterqueue.context.headers.enable",
            "true"));
    WORKER.deploy("ages-tolerant", sink);
    eventually().until(() -> WORKER.offset("ages-tolerant").path("kafka_offset").asInt() == 100);
    assertThat(database.count("ages")).isEqualTo(99);
    assertThat(BROKER.records("ages.rejected"))
        .singleElement()
        .satisfies(
            letter -> {
              assertThat(letter.value()).contains("\"id\":40");
              assertThat(
                      new String(
                          letter.headers().lastHeader("__connect.errors.exception.message").value(),
                          UTF_8))
                  .contains("born");
            });
  }

  @Test
  void aRefusedRowThatIsTooLargeForTheDeadLetterQueueFailsTheTask() {
    BROKER.createTopic("essays");
    try (KafkaProducer<String, String> producer = BROKER.producer()) {
      Future<?> unused =
          producer.send(
              new ProducerRecord<>("essays", "{\"body\":\"" + "x".repeat(600_000) + "\"}"));
    }
    database.execute("CREATE TABLE essays (body text CHECK (body = ''))");
    Map<String, String> sink = Stack.login(database);
    sink.putAll(
        InTurn.map(
            "connector.class", "DatabaseSinkConnector",
            "topics", "essays",
            "value.converter", KAFKAS_JSON,
            "value.converter.schemas.enable", "false",
            "errors.tolerance", "all",
            "errors.deadletterqueue.topic.name", "essays.rejected",
            "errors.deadletterqueue.topic.replication.factor", "1",
            "producer.override.max.request.size", "500000"));

    WORKER.deploy("essays", sink);

    eventually()
        .until(
            () ->
                !WORKER.trace("essays").isEmpty()
                    || WORKER.offset("essays").path("kafka_offset").asInt() > 0);
    assertThat(WORKER.trace("essays")).contains("did not take the record at offset 0 of essays-0");
  }

  @Test
  void theWorkerFindsEveryPluginThroughItsServiceFiles() {
    assertThat(WORKER.get("/connector-plugins?connectorsOnly=false").findValues("class"))
        .extracting(JsonNode::asText)
        .contains(
            "io.millrace.source.api.ApiSourceConnector",
            "io.millrace.source.api.HubSpotSourceConnector",
            "io.millrace.sink.database.DatabaseSinkConnector",
            "io.millrace.transform.MapFields$Value",
            "io.millrace.converter.FastJsonConverter");
  }

  private static void stop(String connector) {
    WORKER.call("PUT", "/connectors/" + connector + "/stop", null);
    eventually()
        .until(() -> WORKER.get("/connectors/" + connector + "/status").path("tasks").isEmpty());
  }
}
