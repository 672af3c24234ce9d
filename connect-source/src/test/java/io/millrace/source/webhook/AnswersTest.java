package io.millrace.source.webhook;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a sender gets 200, and when 503. */
class AnswersTest extends WebhookFixture {
  @Test
  void theAnswerWaitsForTheLastEventOfItsRequest() {
    start(UNSIGNED);
    CompletableFuture<HttpResponse<String>> answer = send("[{},{},{}]");
    List<SourceRecord> records = polled();

    // An exactly-once worker keeps records in a map.
    assertThat(new HashSet<>(records)).hasSize(3);
    task.commitRecord(records.get(2), STORED);
    task.commitRecord(records.get(0), STORED);
    await().during(Duration.ofMillis(200)).until(() -> !answer.isDone());
    task.commitRecord(records.get(1), STORED);
    assertThat(answer.join().statusCode()).isEqualTo(200);
  }

  @ParameterizedTest
  @CsvSource({"none, 200", "all, 503"})
  void aDroppedEventCountsAsFilteredOnlyWhereNoErrorIsTolerated(String tolerance, int status) {
    start(UNSIGNED + "errors.tolerance=" + tolerance);
    CompletableFuture<HttpResponse<String>> answer = send("[1,2]");
    List<SourceRecord> records = polled();

    task.commitRecord(records.get(0), null);
    task.commitRecord(records.get(1), STORED);

    assertThat(answer.join().statusCode()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({"none, 200", "all, 503"})
  void whatAnExactlyOnceWorkerLeavesOutOfItsTransactionWasDropped(String tolerance, int status)
      throws InterruptedException {
    start(UNSIGNED + "errors.tolerance=" + tolerance);
    CompletableFuture<HttpResponse<String>> answer = send("[1,2]");
    List<SourceRecord> records = polled();
    task.commitRecord(records.get(0), STORED);
    task.commit();
    task.poll();
    assertThat(answer.join().statusCode()).isEqualTo(status);
  }

  @Test
  void theCommitOfAnyOtherWorkerConfirmsNothing() throws InterruptedException {
    start(UNSIGNED);
    CompletableFuture<HttpResponse<String>> answer = send("1");
    polled();
    CompletableFuture.runAsync(task::commit).join();
    task.poll();
    await().during(Duration.ofMillis(200)).until(() -> !answer.isDone());
  }

  @Test
  void aRequestThatKafkaDoesNotConfirmGets503AndIsStillSent() {
    start(UNSIGNED + "ack.timeout.ms=100");

    HttpResponse<String> answer = send("1").join();

    assertThat(answer.statusCode()).isEqualTo(503);
    assertThat(answer.headers().firstValue("Retry-After")).isPresent();
    assertThat(polled()).extracting(SourceRecord::value).containsExactly(1L);
  }

  @Test
  void stoppingAnswers503AndFreesThePort() throws InterruptedException {
    start(UNSIGNED);
    CompletableFuture<HttpResponse<String>> answer = send("1");
    SourceRecord record = polled().get(0);

    task.stop();
    task.commitRecord(record, STORED);

    assertThat(answer.join().statusCode()).isEqualTo(503);
    start(UNSIGNED);
    assertThat(post("2")).isEqualTo(200);
  }

  @Test
  void aFullInboxRefusesAtOnceUntilKafkaCatchesUp() throws InterruptedException {
    start(UNSIGNED);
    String large = "\"" + "x".repeat(900_000) + "\"";
    List<SourceRecord> waiting = new ArrayList<>();
    CompletableFuture<HttpResponse<String>> answer = new CompletableFuture<>();
    while (!answer.isDone() && waiting.size() * large.length() < Inbox.CAPACITY_BYTES) {
      answer = send(large);
      List<SourceRecord> taken = null;
      while (taken == null && !answer.isDone()) {
        taken = task.poll();
      }
      waiting.addAll(requireNonNullElse(taken, List.of()));
    }

    assertThat(answer).isDone();
    assertThat(answer.join().statusCode()).isEqualTo(503);
    assertThat(answer.join().body()).contains("Too many events");
    waiting.forEach(record -> task.commitRecord(record, STORED));
    assertThat(post(large)).isEqualTo(200);
  }
}
