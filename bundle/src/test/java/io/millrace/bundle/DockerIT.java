package io.millrace.bundle;

import static io.millrace.bundle.Stack.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.Database;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.Platform;
import io.millrace.testing.SchemaRegistry;
import io.millrace.testing.Servers;
import io.millrace.testing.Worker;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** All of docker/ that runs without Docker, and the metrics as Prometheus gets them. */
class DockerIT {
  private static DockerCluster cluster;

  @AutoClose private final FakeApi api = new FakeApi();

  @BeforeAll
  static void start() throws IOException {
    Platform.SELECTED.assumeDistributed("two workers");
    cluster = new DockerCluster();
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void theExampleCopiesATableAndFeedsEachPanel() throws Exception {
    Database shop = Logged.POSTGRES.newDatabase();
    shop.execute(DockerCluster.text("shop.sql"));
    for (String name : List.of("orders-source", "orders-sink")) {
      Map<String, String> config = Examples.connector("../docker/connectors/" + name + ".json");
      config.put("connection.url", shop.url());
      config.put("value.converter.schema.registry.url", SchemaRegistry.shared().url());
      cluster.workers().get(1).deploy(name, config);
    }
    eventually().until(() -> shop.count("orders_copy") == 3);
    shop.execute("DELETE FROM orders WHERE customer = 'Ada'");

    eventually()
        .untilAsserted(
            () -> {
              assertThat(shop.rows("SELECT customer, total FROM orders_copy ORDER BY id"))
                  .containsExactly("Grace|250.00", "Edsger|7.25");
              String samples = cluster.scrape();
              for (String name : List.of("orders-source", "orders-sink")) {
                assertThat(sum(samples, "millrace_records_total", name)).isEqualTo(4);
                assertPluginMetric(samples, "plugin_records", name, 4);
              }
              assertThat(sum(samples, "millrace_cursor_lag_seconds", "orders-source"))
                  .isBetween(0.0, 60.0);
              assertThat(sum(samples, "connect_tasks", "orders-sink", "running")).isEqualTo(2);
              assertThat(
                      samples
                          .lines()
                          .filter(
                              line -> line.matches("connect_sink_lag_records.*partition=\"0\".*")))
                  .hasSizeLessThan(2);
              assertThat(
                      Pattern.compile("(millrace|connect)_\\w+")
                          .matcher(DockerCluster.text("grafana/dashboards/millrace.json"))
                          .results())
                  .isNotEmpty()
                  .allSatisfy(
                      name ->
                          assertThat(samples)
                              .contains("\n" + name.group() + "{connector=\"orders-sink\""));
              assertThat(
                      Stream.of("orders-source", "orders-sink")
                          .flatMap(
                              name ->
                                  worker()
                                      .get("/connectors/" + name + "/status")
                                      .findValuesAsText("worker_id")
                                      .stream())
                          .distinct())
                  .hasSize(2);
            });
  }

  @Test
  void anApiSourceShowsItsLagThrottlingAndOutage() {
    Instant dayAgo = Instant.now().minus(Duration.ofDays(1));
    AtomicInteger status = new AtomicInteger(200);
    api.answer(
        request ->
            switch (api.requests().size()) {
              case 1 -> Response.status(429, "{}").header("Retry-After", "1");
              default ->
                  Response.status(
                      status.get(),
                      "[{\"id\":1,\"at\":\"" + dayAgo + "\"},{\"id\":2,\"at\":\"never\"}]");
            });
    Map<String, String> config = Examples.numbers(api, "measured");
    config.putAll(
        Map.of(
            "adapter.manifest",
            """
            {id: shop, base_url: 'https://shop.invalid', endpoints: {all: {read: {path: /, query: {since: '{{ $from }}'},
              records: '.[]', id: .id, cursor: {field: .at, format: iso8601, order: none}}}}}""",
            "errors.topic",
            "measured-errors",
            "retry.backoff.ms",
            "50",
            "poll.interval.ms",
            "3600000"));
    worker().deploy("measured", config);

    eventually()
        .untilAsserted(
            () -> {
              String samples = cluster.scrape();
              assertThat(sum(samples, "millrace_records_total", "measured")).isEqualTo(1);
              assertThat(sum(samples, "millrace_rejected_total", "measured")).isEqualTo(1);
              assertThat(sum(samples, "millrace_requests_total", "measured", "429")).isEqualTo(1);
              assertThat(sum(samples, "millrace_requests_total", "measured", "2xx"))
                  .isEqualTo(api.requests().size() - 1);
              assertThat(sum(samples, "millrace_retries_total", "measured")).isEqualTo(1);
              assertThat(sum(samples, "millrace_throttled_seconds_total", "measured"))
                  .isBetween(1.0, 60.0);
              assertThat(sum(samples, "millrace_cursor_lag_seconds", "measured"))
                  .isBetween(0.0, 600.0);
              assertThat(sum(samples, "millrace_outages", "measured")).isZero();
              assertThat(worker().offset("measured").has("watermark")).isTrue();
            });

    // A task that starts into an outage knows only its cursor.
    status.set(503);
    worker().call("POST", "/connectors/measured/tasks/0/restart", null);
    eventually()
        .untilAsserted(
            () -> {
              String samples = cluster.scrape();
              assertThat(sum(samples, "millrace_outages", "measured")).isEqualTo(1);
              assertPluginMetric(samples, "plugin_outages", "measured", 1);
              assertThat(sum(samples, "millrace_requests_total", "measured", "5xx")).isPositive();
              assertThat(sum(samples, "millrace_since_success_seconds", "measured"))
                  .isGreaterThan(0.5);
              assertThat(sum(samples, "millrace_cursor_lag_seconds", "measured"))
                  .isBetween(86_400.0, 87_000.0);
            });

    worker().call("DELETE", "/connectors/measured", null);
    eventually()
        .untilAsserted(
            () ->
                assertThat(cluster.scrape())
                    .doesNotContainPattern("(millrace|plugin)_\\w+\\{connector=\"measured\""));
  }

  @Test
  void aWebhookSourceCountsItsAnswers() throws Exception {
    int port = Servers.freePort();
    worker()
        .deploy(
            "counted",
            Map.of(
                "connector.class", "WebhookSourceConnector",
                "host", Servers.LOOPBACK,
                "port", Integer.toString(port),
                "topic", "counted",
                "signature.required", "false",
                "topic.creation.default.partitions", "1",
                "topic.creation.default.replication.factor", "1"));
    eventually().ignoreExceptionsInstanceOf(IOException.class).until(() -> post(port, "{") == 400);
    eventually().until(() -> post(port, "[{}, {}]") == 200);

    String samples = cluster.scrape();
    assertThat(sum(samples, "millrace_requests_total", "counted", "2xx")).isEqualTo(1);
    assertPluginMetric(samples, "plugin_requests_4xx", "counted", 1);
    assertThat(sum(samples, "millrace_records_total", "counted")).isGreaterThanOrEqualTo(2);
  }

  @Test
  void composePublishesPortsOnLoopbackOnly() throws IOException {
    assertThat(Pattern.compile("ports:.*").matcher(DockerCluster.text("compose.yaml")).results())
        .isNotEmpty()
        .allSatisfy(
            line -> assertThat(line.group()).matches("ports: \\['127\\.0\\.0\\.1:\\d+:\\d+']"));
  }

  private static Worker worker() {
    return cluster.workers().get(0);
  }

  private static void assertPluginMetric(String samples, String name, String connector, int value) {
    if (Platform.SELECTED.hasPluginMetrics()) {
      assertThat(sum(samples, name, connector)).isEqualTo(value);
    } else {
      assertThat(samples).as("plugin metrics, which this Connect lacks").doesNotContain(name);
    }
  }

  private static int post(int port, String body) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + Servers.LOOPBACK + ":" + port))
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    return HttpClient.newHttpClient()
        .send(request, HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  /** The sum of the samples that have these label values; NaN where there is none. */
  private static double sum(String samples, String name, String... labels) {
    return samples
        .lines()
        .filter(line -> line.startsWith(name + "{"))
        .filter(line -> Stream.of(labels).allMatch(label -> line.contains('"' + label + '"')))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .reduce(Double::sum)
        .orElse(Double.NaN);
  }
}
