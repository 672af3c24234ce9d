package io.millrace.bundle;

import static io.millrace.bundle.Stack.BROKER;
import static io.millrace.bundle.Stack.WORKER;
import static io.millrace.bundle.Stack.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.value.JsonWriter;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.Hmac;
import io.millrace.testing.InTurn;
import io.millrace.testing.Servers;
import io.millrace.testing.Worker;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The webhook source in the plugin folder of a stock worker, which has a Jetty of its own. */
class WebhookIT {
  private static final String SECRET = "hook-secret";
  private static final int SENDERS = 32;
  private static final int ANSWERS_PER_ROUND = 300;
  private static final int NO_ANSWER = 0;

  @AutoClose private final FakeApi api = new FakeApi();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final int port = Servers.freePort();

  @AfterEach
  void deleteConnectors() {
    WORKER.deleteAll();
  }

  @Test
  void theExampleSubscribesAndStoresWhatItAnswers() {
    api.answerInTurn(Response.json("[]"), Response.status(201, "{\"id\":1}"));
    Map<String, String> config = example();
    config.putAll(
        Map.of(
            "transforms", "drop",
            "transforms.drop.type", "org.apache.kafka.connect.transforms.Filter",
            "transforms.drop.predicate", "draft",
            "predicates", "draft",
            "predicates.draft.type", "io.millrace.transform.Matches",
            "predicates.draft.filter", "{field: draft, op: '=', value: true}"));
    WORKER.deploy("github-webhooks", config);
    eventually().until(() -> api.requests().size() == 2);

    eventually().until(() -> gitHub("d1", "{\"draft\": true}") == 200);
    assertThat(gitHub("d2", "{\"total\": 0.12345678901234567890}")).isEqualTo(200);

    assertThat(api.requests().get(1).body()).contains("[\"issues\",\"pull_request\"]", SECRET);
    assertThat(BROKER.records("github.webhooks"))
        .extracting(record -> record.key() + " " + record.value())
        .containsExactly("d2 {\"total\":0.12345678901234567890}");
    assertThat(WORKER.process().output()).doesNotContain(SECRET);
  }

  @Test
  void aSendThatFailsUnderErrorToleranceIsAnswered503() throws Exception {
    BROKER
        .admin()
        .createTopics(
            List.of(new NewTopic("tiny", 1, (short) 1).configs(Map.of("max.message.bytes", "500"))))
        .all()
        .get();
    Map<String, String> config = withoutSubscription("tiny");
    config.put("errors.tolerance", "all");
    WORKER.deploy("tiny", config);
    eventually().until(() -> gitHub("small", "{}") == 200);

    assertThat(gitHub("large", "\"" + "x".repeat(1000) + "\"")).isEqualTo(503);

    assertThat(BROKER.records("tiny")).extracting(ConsumerRecord::key).containsOnly("small");
  }

  @Test
  void theSecretThatStripeChoosesSurvivesALostReplyAndARestartInMidRequest() {
    FakeStripeHooks hooks = new FakeStripeHooks();
    api.answer(hooks);
    Map<String, String> config = example();
    config.keySet().removeAll(List.of("secret", "param.repo", "events"));
    config.putAll(
        Map.of(
            "adapter", "stripe",
            "auth.token", "key",
            "retry.backoff.ms", "50",
            "kafka.bootstrap.servers", BROKER.address(),
            "state.topic", "hooks.state",
            "state.secret", "sixteen characters or more"));
    WORKER.deploy("stripe-webhooks", config);
    eventually().until(() -> hooks.created.get() == 2);

    config.put("path", "/restarted");
    WORKER.deploy("stripe-webhooks", config);
    eventually().until(() -> stripe("/restarted") == 503);
    hooks.mayReply.countDown();
    eventually().until(() -> stripe("/restarted") == 200);
    assertThat(hooks.urls).containsOnlyKeys("we_2");
    assertThat(BROKER.records("hooks.state").toString()).doesNotContain("whsec_");

    config.put("state.topic", "hooks.other");
    WORKER.deploy("stripe-webhooks", config);
    eventually().until(() -> WORKER.trace("stripe-webhooks").contains("its secret is not stored"));
    WORKER.deleteAll();
    assertThat(hooks.urls).containsOnlyKeys("we_2");

    config.put("state.topic", "hooks.state");
    WORKER.deploy("stripe-webhooks", config);
    try (Cli cli = new Cli(Stack.FOLDER)) {
      cli.finishOnCluster(0, "remove", "stripe-webhooks");
    }
    assertThat(hooks.urls).isEmpty();
    assertThat(BROKER.records("hooks.state"))
        .filteredOn(record -> !record.key().contains("claim"))
        .extracting(record -> record.value() != null)
        .containsExactly(true, false);
  }

  @ParameterizedTest
  @ValueSource(strings = {"disabled", "enabled"})
  void noWebhookThatGot200IsMissingAfterAKill(String exactlyOnce) throws InterruptedException {
    String topic = "killed-" + exactlyOnce;
    Set<String> confirmed = ConcurrentHashMap.newKeySet();
    ExecutorService senders = Executors.newFixedThreadPool(SENDERS);
    try (Worker worker =
        new Worker(
            BROKER,
            Stack.FOLDER.resolve(topic),
            Stack.PLUGINS.toString(),
            "producer.transaction.timeout.ms=8000\nexactly.once.source.support=" + exactlyOnce,
            Stack.QUICK_JVM,
            Stack.SECRETS)) {
      Map<String, String> config = withoutSubscription(topic);
      // So that the kill always finds events in the producer's buffer.
      config.put("producer.override.linger.ms", "100");
      config.putAll(
          InTurn.map(
              "transforms",
              "drop",
              "transforms.drop.type",
              "org.apache.kafka.connect.transforms.Filter",
              "transforms.drop.predicate",
              "spam",
              "predicates",
              "spam",
              "predicates.spam.type",
              "io.millrace.transform.Matches",
              "predicates.spam.filter",
              "{field: spam, op: in, value: [true]}"));
      worker.deploy(topic, config);
      // No event follows, with which an exactly-once worker would acknowledge this one.
      eventually().until(() -> gitHub("filtered", "{\"spam\":true}") == 200);
      for (int i = 0; i < SENDERS; i++) {
        senders.execute(() -> sendUntilInterrupted(confirmed));
      }
      eventually().until(() -> confirmed.size() >= ANSWERS_PER_ROUND);
      worker.killAndRestart();
      int before = confirmed.size();
      eventually().until(() -> confirmed.size() >= before + ANSWERS_PER_ROUND);
    } finally {
      senders.shutdownNow();
    }
    assertThat(senders.awaitTermination(1, TimeUnit.MINUTES)).isTrue();

    Map<String, Integer> events = new HashMap<>();
    BROKER.read(topic, record -> events.merge(record.key(), 1, Integer::sum));
    assertThat(events).doesNotContainKey("filtered");
    assertThat(confirmed).filteredOn(id -> events.getOrDefault(id, 0) != 2).isEmpty();
  }

  // The two events of a request are equal in all but their offsets.
  private void sendUntilInterrupted(Set<String> confirmed) {
    while (!Thread.currentThread().isInterrupted()) {
      String id = UUID.randomUUID().toString();
      if (gitHub(id, "[{},{}]") == 200) {
        confirmed.add(id);
      } else {
        LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
      }
    }
  }

  private Map<String, String> example() {
    Map<String, String> config = Examples.connector("github-webhooks.json");
    config.putAll(
        Map.of(
            "host", Servers.LOOPBACK, "port", "" + port, "base.url", api.url(), "secret", SECRET));
    return config;
  }

  private Map<String, String> withoutSubscription(String topic) {
    Map<String, String> config = example();
    config.keySet().removeAll(List.of("auth.token", "base.url", "param.repo", "events"));
    config.put("topic", topic);
    return config;
  }

  private int gitHub(String id, String body) {
    return post(
        "/github",
        body,
        "X-GitHub-Delivery",
        id,
        "X-Hub-Signature-256",
        "sha256=" + Hmac.hex(SECRET, body));
  }

  private int stripe(String path) {
    long now = Instant.now().getEpochSecond();
    return post(
        path, "{}", "Stripe-Signature", "t=" + now + ",v1=" + Hmac.hex("whsec_we_2", now + ".{}"));
  }

  private int post(String path, String body, String... headers) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + Servers.LOOPBACK + ":" + port + path))
            .headers(headers)
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    try {
      return http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    } catch (IOException notListening) {
      return NO_ANSWER;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return NO_ANSWER;
    }
  }

  /** Stripe's webhook endpoints. It loses its first reply to a creation, and holds the second. */
  private static final class FakeStripeHooks implements FakeApi.Handler {
    private static final String PATH = "/v1/webhook_endpoints";

    final Map<String, String> urls = new ConcurrentHashMap<>();
    final AtomicInteger created = new AtomicInteger();
    final CountDownLatch mayReply = new CountDownLatch(1);

    @Override
    public Response answer(FakeApi.Request request) throws IOException, InterruptedException {
      String path = request.uri().getPath();
      if (request.method().equals("GET") && path.equals(PATH)) {
        List<?> all =
            urls.entrySet().stream()
                .map(hook -> Map.of("id", hook.getKey(), "url", hook.getValue()))
                .toList();
        return Response.json(JsonWriter.text(Map.of("has_more", false, "data", all)));
      }
      if (path.equals(PATH) && "*".equals(request.form("enabled_events%5B0%5D"))) {
        String id = "we_" + created.incrementAndGet();
        urls.put(id, request.form("url"));
        if (id.equals("we_1")) {
          throw new IOException("hanging up");
        }
        mayReply.await();
        return Response.json(JsonWriter.text(Map.of("id", id, "secret", "whsec_" + id)));
      }
      String id = path.replace(PATH + "/", "");
      boolean exists = (request.method().equals("DELETE") ? urls.remove(id) : urls.get(id)) != null;
      return Response.status(exists ? 200 : 404, "{}");
    }
  }
}
