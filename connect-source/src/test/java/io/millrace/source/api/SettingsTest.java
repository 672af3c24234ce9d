package io.millrace.source.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.millrace.testing.FakeApi.Response;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The settings that choose what is read, when, and for whom. */
class SettingsTest extends ApiFixture {
  private static final String BY_TOKEN =
      "{path: /items, query: {at: '{{ $page }}'}, records: '.items[]', id: .id, paging: {type: token, next: .next}}";
  private static final String BY_CURSOR =
      "{path: /items, query: {since: '{{ $from }}'}, records: '.items[]', id: .id, cursor: {field: .id, format: number, order: ascending}}";
  private static final Map<String, String> PARTITION =
      Map.of("adapter", "shop", "endpoint", "items");

  @Test
  void fieldsAndFilterChooseWhatArrives() throws InterruptedException {
    api.answerInTurn(
        Response.json(
            "{\"items\":[{\"id\":1,\"n\":5},{\"id\":2,\"n\":12,\"a\":{\"b\":1,\"c\":2}}]}"));
    startOnce(LIST, "filter", "{field: n, op: '>=', value: 10}", "fields", "id,a.b");

    assertThat(worker.run())
        .extracting(SourceRecord::value)
        .containsExactly(Map.of("id", 2L, "a", Map.of("b", 1L)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachRunTakesItsLimitAndTheNextGoesOn(boolean restarts) throws InterruptedException {
    api.answer(
        request ->
            request.query("at") == null ? items("'next':'A'", 1, 2, 3, 4, 5) : items("", 6, 7));
    List<List<Object>> runs = new ArrayList<>();

    for (int i = 0; i < 4; i++) {
      if (restarts || i == 0) {
        start(BY_TOKEN, "limit", "2");
      }
      runs.add(worker.runKeys());
    }

    assertThat(runs).hasToString("[[1, 2], [3, 4], [5, 6], [7]]");
  }

  @Test
  void aLimitedRunSkipsNothingWhenThePageHasChangedSince() throws InterruptedException {
    api.answerInTurn(items("", 1, 2, 3), items("", 2, 3, 4));
    startOnce(LIST, "limit", "2");
    worker.run();
    assertThat(worker.storedOffset()).containsEntry("run.outcome", "limited");

    start(LIST, "limit", "2");

    assertThat(worker.runKeys()).containsExactly("2", "3", "4");
  }

  @Test
  void aScheduledSourceWaitsForItsTimeOrANewRunIdAndMakesUpAMissedRun()
      throws InterruptedException {
    api.answerInTurn(items("", 1));
    String yearly = "0 0 1 " + LocalDate.now(ZoneOffset.UTC).plusMonths(6).getMonthValue() + " *";

    start(LIST, "schedule", yearly);
    await().during(Duration.ofMillis(300)).until(() -> worker.poll() == null);
    start(LIST, "schedule", yearly, "run.id", "now");
    assertThat(worker.runKeys()).containsExactly("1");

    Map<String, Object> longAgo = worker.storedOffset();
    longAgo.put("run.ended", "2020-01-01T00:00:00Z");
    worker.store(PARTITION, longAgo);
    start(LIST, "schedule", yearly, "run.id", "now");
    assertThat(worker.runKeys()).containsExactly("1");
    await().during(Duration.ofMillis(300)).until(() -> worker.poll() == null);
  }

  @Test
  void aFailingAccountShowsAsFailingAndStopsNoOther() throws InterruptedException {
    api.answer(
        request ->
            request.headers().get("Authorization").equals("Bearer token-b")
                ? items("", 1)
                : Response.status(401, "bad " + request.headers().get("Authorization")));
    startOnce(
        LIST,
        "adapter.set.auth.type",
        "bearer",
        "accounts",
        "a,b,c",
        "account.a.auth.token",
        "token-a",
        "account.b.auth.token",
        "token-b",
        "account.c.auth.token",
        "token-c",
        "topic",
        "items.{{ $account }}");

    Map<String, SourceRecord> last = new TreeMap<>();
    for (int i = 0; i < 4; i++) {
      SourceRecord record = worker.next();
      last.put(
          record.topic() + " " + record.headers().lastWithName("millrace.account").value(), record);
    }

    assertThat(last).containsKey("items.b b");
    assertThat(last.get("millrace.heartbeats b").sourceOffset().get("run.outcome"))
        .isEqualTo("complete");
    for (String failed : List.of("a", "c")) {
      assertThat(last.get("millrace.heartbeats " + failed).sourceOffset().toString())
          .contains("run.outcome=failed", "answered 401")
          .doesNotContain("token-");
    }
  }

  @Test
  void anotherNumberOfTasksKeepsEachListItemsPosition() throws InterruptedException {
    api.answer(request -> items("", Long.parseLong(request.query("store"))));
    Map<String, String> config =
        config(
            BY_CURSOR.replace("query: {", "query: {store: '{{ $params.store }}', "),
            "adapter.set.params.store.list",
            "true",
            "adapter.set.params.store.default",
            "1, 2,3",
            "poll.interval.ms",
            "600000");
    ApiSourceConnector connector = new ApiSourceConnector();
    connector.start(config);
    for (Map<String, String> task : connector.taskConfigs(5)) {
      worker.start(new ApiSourceTask(), task);
      assertThat(worker.run()).hasSize(1);
    }

    worker.start(new ApiSourceTask(), connector.taskConfigs(1).get(0));

    assertThat(List.of(worker.run(), worker.run(), worker.run())).allMatch(List::isEmpty);
    assertThat(requested().subList(3, 6))
        .containsExactlyInAnyOrder(
            "/api/v2/items?store=1&since=1",
            "/api/v2/items?store=2&since=2",
            "/api/v2/items?store=3&since=3");
  }

  @Test
  void onlyAUniqueCursorIsDeclaredExactlyOnce() {
    ApiSourceConnector connector = new ApiSourceConnector();

    assertThat(connector.exactlyOnceSupport(config(BY_CURSOR)))
        .isEqualTo(ExactlyOnceSupport.UNSUPPORTED);
    assertThat(
            connector.exactlyOnceSupport(
                config(BY_CURSOR.replace("ascending", "ascending, unique: true"))))
        .isEqualTo(ExactlyOnceSupport.SUPPORTED);
  }

  @Test
  void aMalformedOffsetIsRefusedByName() {
    BiConsumer<Map<String, ?>, Map<String, ?>> alter =
        (partition, offset) ->
            new ApiSourceConnector()
                .alterOffsets(config(BY_CURSOR), Collections.singletonMap(partition, offset));

    alter.accept(PARTITION, Map.of("watermark", 5));
    alter.accept(Map.of("endpoint", "gone"), null);
    assertThatThrownBy(() -> alter.accept(PARTITION, Map.of("watermark", "soon")))
        .hasMessageContaining("'watermark' is malformed");
    assertThatThrownBy(() -> alter.accept(PARTITION, Map.of("watermak", 5)))
        .hasMessageContaining("did you mean 'watermark'?");
    assertThatThrownBy(() -> alter.accept(PARTITION, Map.of("windows", "[5]")))
        .hasMessageContaining("'windows' is malformed");
    assertThatThrownBy(() -> alter.accept(Map.of("endpoint", "gone"), Map.of("watermark", 5)))
        .hasMessageContaining("no partition");
  }
}
