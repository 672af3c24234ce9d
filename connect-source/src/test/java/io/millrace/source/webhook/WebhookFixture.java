package io.millrace.source.webhook;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.testing.Servers;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AfterEach;

/** A task on a loopback port, with the test as its sender and as its worker. */
abstract class WebhookFixture {
  static final String SECRET = "It's a Secret to Everybody";
  static final String UNSIGNED = "topic=t\nsignature.required=false\n";
  static final RecordMetadata STORED =
      new RecordMetadata(new TopicPartition("t", 0), 0, 0, 0, 0, 0);

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final int port = Servers.freePort();
  final List<SourceRecord> stored = new ArrayList<>();
  WebhookSourceTask task = new WebhookSourceTask();

  @AfterEach
  void stop() {
    task.stop();
  }

  /** Reads lines of {@code name=value}. */
  Map<String, String> config(String lines) {
    Map<String, String> config =
        new HashMap<>(
            Map.of(
                "name",
                "hooks",
                "host",
                Servers.LOOPBACK,
                "port",
                "" + port,
                "ack.timeout.ms",
                "60000"));
    lines.lines().map(line -> line.split("=", 2)).forEach(pair -> config.put(pair[0], pair[1]));
    return config;
  }

  void start(String lines) {
    start(config(lines));
  }

  void start(Map<String, String> config) {
    assertThat(problems(config)).isEmpty();
    task.stop();
    task = new WebhookSourceTask();
    task.start(config);
  }

  static List<String> problems(Map<String, String> config) {
    return new WebhookSourceConnector()
        .validate(config).configValues().stream()
            .flatMap(value -> value.errorMessages().stream())
            .toList();
  }

  /** {@code headers} are names and values in turn. */
  HttpRequest.Builder request(String path, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://" + Servers.LOOPBACK + ":" + port + path));
    return headers.length == 0 ? request : request.headers(headers);
  }

  CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  CompletableFuture<HttpResponse<String>> send(String body, String... headers) {
    return send(request("/", headers).POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  /** Stores all that the task gives until the answer has come. */
  <T> T settle(CompletableFuture<T> answer) throws InterruptedException {
    while (!isDoneSoon(answer)) {
      for (SourceRecord record : requireNonNullElse(task.poll(), List.<SourceRecord>of())) {
        stored.add(record);
        task.commitRecord(record, STORED);
      }
    }
    return answer.join();
  }

  int post(String body, String... headers) throws InterruptedException {
    return settle(send(body, headers)).statusCode();
  }

  /** The next records, not yet acknowledged. */
  List<SourceRecord> polled() {
    return await().pollInSameThread().pollDelay(Duration.ZERO).until(task::poll, Objects::nonNull);
  }

  List<Object> keys() {
    return stored.stream().map(SourceRecord::key).toList();
  }

  List<Object> values() {
    return stored.stream().map(SourceRecord::value).toList();
  }

  private static boolean isDoneSoon(CompletableFuture<?> answer) {
    return answer.thenApply(any -> true).completeOnTimeout(false, 15, TimeUnit.MILLISECONDS).join();
  }
}
