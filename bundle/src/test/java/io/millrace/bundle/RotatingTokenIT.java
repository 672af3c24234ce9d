package io.millrace.bundle;

import static io.millrace.bundle.Stack.BROKER;
import static io.millrace.bundle.Stack.WORKER;
import static io.millrace.bundle.Stack.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.config.Node;
import io.millrace.common.value.JsonWriter;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.RotatingTokens;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Refresh tokens that work once, on a real broker and real workers. */
class RotatingTokenIT {
  private static final String FIRST = "rotated-refresh-0";

  @AutoClose private final FakeApi api = new FakeApi();
  @AutoClose private final FakeApi issuer = new FakeApi();
  private final RotatingTokens tokens = new RotatingTokens(FIRST);
  private final Set<String> served = ConcurrentHashMap.newKeySet();

  @BeforeEach
  void answer() {
    issuer.answer(tokens);
    api.answer(
        request -> {
          if (!tokens.admits(request)) {
            return Response.status(401, "{}");
          }
          served.add(request.uri().getPath() + " " + request.headers().get("Authorization"));
          return Response.json("[{\"id\":1}]");
        });
  }

  @AfterEach
  void noTokenHasLeaked() {
    WORKER.deleteAll();
    assertThat(WORKER.process().output() + WORKER.stored("offsets", "status"))
        .doesNotContain("rotated-");
  }

  @Test
  void tasksRefreshOnceAnExpiryAndARestartUsesTheStoredToken() {
    Map<String, String> config = stored("rotating.state");
    // With other client settings it shares nothing in memory, as if it ran on another worker.
    Map<String, String> neighbour = stored("rotating.state");
    neighbour.putAll(Map.of("kafka.client.id", "neighbour", "endpoints", "c"));
    WORKER.deploy("rotating", config);
    WORKER.deploy("rotating-neighbour", neighbour);
    awaitServed(1, "a", "b", "c");
    tokens.expire();
    awaitServed(2, "a", "b", "c");

    WORKER.process().close();
    tokens.expire();
    WORKER.killAndRestart();
    awaitServed(3, "a", "b", "c");
    WORKER.call("DELETE", "/connectors/rotating-neighbour", null);
    WORKER.call("PUT", "/connectors/rotating/stop", null);
    eventually().until(() -> WORKER.get("/connectors/rotating/status").path("tasks").isEmpty());
    tokens.grantAnew("granted-anew");
    config.put("auth.refresh.token", "granted-anew");
    WORKER.deploy("rotating", config);
    WORKER.call("PUT", "/connectors/rotating/resume", null);
    awaitServed(4, "a", "b");

    assertThat(tokens.presented())
        .containsExactly(FIRST, "rotated-refresh-1", "rotated-refresh-2", "granted-anew");
    assertThat(BROKER.records("rotating.state"))
        .isNotEmpty()
        .noneMatch(record -> (record.key() + record.value()).contains("rotated-"));
  }

  @Test
  void aRotationWithNoTopicIsReportedAndATopicNamedLaterTakesTheTokenOver() {
    WORKER.deploy("unstored", unstored());
    awaitServed(1, "a", "b");
    assertThat(WORKER.process().output()).contains("only in this worker's memory");

    WORKER.deploy("unstored", stored("late.state"));
    awaitServed(2, "a", "b");
    Map<String, String> rekeyed = stored("late.state");
    rekeyed.put("state.secret", "another-secret-of-some-length");
    WORKER.deploy("unstored", rekeyed);

    eventually()
        .until(() -> WORKER.trace("unstored").contains("not encrypted with this state.secret"));
    assertThat(tokens.presented()).containsExactly(FIRST, "rotated-refresh-1");
  }

  @Test
  void aTopicThatWouldForgetIsRefusedBeforeATokenIsSpent() {
    BROKER.createTopic("forgetful.state");

    WORKER.deploy("forgetful", stored("forgetful.state"));

    eventually().until(() -> WORKER.trace("forgetful").contains("cleanup.policy is delete"));
    assertThat(tokens.presented()).isEmpty();
  }

  @Test
  void theCommandLineKeepsTheTokenFromOneRunToTheNext(@TempDir Path folder) throws IOException {
    try (Cli cli = new Cli(folder)) {
      String source =
          cli.save(
              "source.json", JsonWriter.text(Map.of("name", "embedded", "config", unstored())));
      for (int run = 0; run < 2; run++) {
        tokens.expire();
        cli.finish(0, "run", source, "--once");
      }
    }

    assertThat(tokens.presented()).containsExactly(FIRST, "rotated-refresh-1");
    String key = Files.readString(folder.resolve("config/millrace/state.key")).strip();
    try (Stream<Path> files = Files.walk(folder.resolve(".millrace"))) {
      for (Path file :
          files
              .filter(path -> Files.isRegularFile(path) && !path.toString().endsWith("index"))
              .toList()) {
        assertThat(new String(Files.readAllBytes(file), UTF_8))
            .as("%s", file)
            .doesNotContain(key, "rotated-");
      }
    }
  }

  private void awaitServed(int token, String... endpoints) {
    eventually()
        .untilAsserted(
            () ->
                assertThat(served)
                    .containsAll(
                        Stream.of(endpoints)
                            .map(name -> "/" + name + " Bearer rotated-access-" + token)
                            .toList()));
  }

  private Map<String, String> stored(String topic) {
    Map<String, String> config = unstored();
    config.putAll(
        Map.of(
            "kafka.bootstrap.servers",
            BROKER.address(),
            "state.topic",
            topic,
            "state.secret",
            "a-secret-of-some-length"));
    return config;
  }

  private Map<String, String> unstored() {
    Map<String, String> config = new HashMap<>();
    Node.parse(
            """
            connector.class: io.millrace.source.api.ApiSourceConnector
            tasks.max: 2
            endpoints: a,b
            topic: rotating
            poll.interval.ms: 200
            topic.creation.default.partitions: 1
            topic.creation.default.replication.factor: 1
            value.converter: io.millrace.converter.FastJsonConverter
            base.url: %s
            auth.token.url: %s
            auth.client.id: app
            auth.refresh.token: %s
            adapter.manifest: |
              version: 1
              id: shop
              base_url: https://shop.invalid
              auth: {type: oauth2}
              endpoints:
                a: {read: {path: /a, records: '.[]', id: .id}}
                b: {read: {path: /b, records: '.[]', id: .id}}
                c: {read: {path: /c, records: '.[]', id: .id}}
            """
                .formatted(api.url(), issuer.url(), FIRST))
        .fields()
        .forEach((name, value) -> config.put(name, value.text()));
    return config;
  }
}
