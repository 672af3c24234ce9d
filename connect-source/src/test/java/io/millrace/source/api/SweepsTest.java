package io.millrace.source.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The sweeps over real HTTP. {@link SimulationTest} covers their combinations. */
class SweepsTest extends ApiFixture {
  private static final long TIE = 1_772_359_200_000L;
  private static final String SEARCH =
      """
      {method: POST, path: /search, query: {from: '{{ $from }}', above: '{{ $after_id }}', after: '{{ $page }}'}, records: '.results[]', id: .id,
       paging: {type: token, next: .after, cap: 10000}, cursor: {field: .at, format: epoch_millis, order: ascending, tiebreak: .id, nullable: false}}""";

  private final Map<Long, Long> modified = new ConcurrentSkipListMap<>();

  @ParameterizedTest
  @CsvSource({"1, 4, complete", "99, 2, incomplete"})
  void anEmptyPageBelowTheTotalIsNotTheEnd(int empties, int arrive, String outcome)
      throws InterruptedException {
    AtomicInteger asked = new AtomicInteger();
    api.answer(
        request ->
            request.number("at", 1) == 1
                ? items("'total':4", 1, 2)
                : asked.getAndIncrement() < empties
                    ? items("'total':4")
                    : items("'total':4", 3, 4));
    startOnce(
        "{path: /items, query: {at: '{{ $page }}'}, records: '.items[]', id: .id, paging: {type: page, total: .total}, cursor: {field: .id, format: number}}");

    assertThat(worker.runKeys()).hasSize(arrive);
    assertThat(worker.storedOffset()).containsEntry("run.outcome", outcome);
    assertThat(worker.storedOffset().containsKey("watermark"))
        .isEqualTo(outcome.equals("complete"));
  }

  @Test
  void aListThatHoldsARecordTwiceStillSettles() throws InterruptedException {
    api.answer(
        request ->
            request.number("at", 1) == 1
                ? items("'more':'true'", 1, 2)
                : items("'more':'false'", 2, 3));
    startOnce(
        "{path: /items, query: {at: '{{ $page }}'}, records: '.items[]', id: .id, paging: {type: page, more: .more}}");

    assertThat(worker.runKeys()).containsExactly("1", "2", "2", "3");
    assertThat(worker.storedOffset()).containsEntry("run.outcome", "complete");
  }

  @Test
  void emptyPagesThatPromiseMoreWithoutEndFailTheRead() {
    api.answerInTurn(items("'more':true"));
    startOnce(
        "{path: /items, query: {at: '{{ $page }}'}, records: '.items[]', paging: {type: page, more: .more}}");

    assertThatThrownBy(worker::next).hasMessageContaining("check paging.more");
  }

  @ParameterizedTest
  @ValueSource(strings = {"paging: {type: link}", "cursor: {field: .at, retention: 30d}"})
  void noTagIsSentWhereAnUnchangedBodyProvesTooLittle(String facts) throws InterruptedException {
    api.answerInTurn(items("", 1).header("ETag", "\"v1\""));
    start(LIST.replace("}", ", " + facts + "}"));

    worker.run();
    worker.run();

    assertThat(api.requests()).noneMatch(request -> request.headers().containsKey("If-None-Match"));
  }

  @Test
  void aWiderFilterReadsAnUnchangedListAgain() throws InterruptedException {
    api.answer(
        request ->
            request.headers().containsKey("If-None-Match")
                ? Response.status(304, "")
                : items("", 1, 2).header("ETag", "\"v1\""));
    startOnce(LIST, "filter", "{field: id, op: '=', value: 1}");
    worker.run();

    startOnce(LIST);

    assertThat(worker.runKeys()).containsExactly("1", "2");
  }

  @Test
  void tiesBeyondTheCapArriveByTheirIdsAndSoDoesALaterEdit() throws InterruptedException {
    LongStream.rangeClosed(1, 10_050).forEach(id -> modified.put(id, TIE));
    api.answer(this::search);
    startOnce(SEARCH);
    assertThat(worker.runKeys()).hasSize(10_050).doesNotHaveDuplicates();

    modified.put(20_000L, TIE + 3_600_000);
    startOnce(SEARCH);

    assertThat(worker.runKeys()).contains("20000");
  }

  @Test
  void tiesBeyondTheCapAreAGapWithoutAKeyset() throws InterruptedException {
    LongStream.rangeClosed(1, 500).forEach(id -> modified.put(id, TIE));
    modified.put(501L, TIE + 1);
    api.answer(this::search);
    String read =
        SEARCH
            .replace("above: '{{ $after_id }}',", "")
            .replace("tiebreak: .id,", "")
            .replace("10000", "400");

    startOnce(read);
    assertThatThrownBy(worker::run)
        .hasMessageContainingAll("400 that one query can reach", "on.gap=report");

    startOnce(read, "on.gap", "report");
    assertThat(worker.runKeys()).contains("501");
    assertThat(worker.storedOffset()).containsEntry("run.outcome", "gap");
  }

  @ParameterizedTest
  @ValueSource(strings = {"page", "offset"})
  void aRecordDeletedBetweenPagesHidesNoOther(String type) throws InterruptedException {
    List<Long> ids = new CopyOnWriteArrayList<>(LongStream.rangeClosed(1, 20).boxed().toList());
    api.answer(
        request -> {
          long skip =
              type.equals("page") ? 5 * (request.number("at", 1) - 1) : request.number("at", 0);
          if (skip > 0) {
            ids.removeAll(List.of(1L, 2L));
          }
          return items("", ids.stream().skip(skip).limit(5).mapToLong(id -> id).toArray());
        });
    startOnce(
        "{path: /items, query: {at: '{{ $page }}'}, records: '.items[]', id: .id, paging: {type: "
            + type
            + "}}");

    assertThat(worker.runKeys()).hasSize(20).doesNotHaveDuplicates();
  }

  @Test
  void offsetPagesAreFetchedConcurrentlyUpToTheSetting() throws InterruptedException {
    AtomicInteger inFlight = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    api.answer(
        request -> {
          most.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
          Thread.sleep(20);
          inFlight.decrementAndGet();
          return items(
              "", LongStream.range(0, 400).skip(request.number("at", 0)).limit(10).toArray());
        });
    startOnce(
        "{path: /items, query: {at: '{{ $page }}'}, records: '.items[]', id: .id, paging: {type: offset}}",
        "concurrency",
        "4");

    assertThat(worker.runKeys())
        .isEqualTo(IntStream.range(0, 400).mapToObj(Integer::toString).toList());
    assertThat(most).hasValueBetween(2, 4);
  }

  @Test
  void aSelectorThatDropsAWholePageDoesNotEndTheRead() throws InterruptedException {
    api.answer(
        request ->
            items("", LongStream.range(0, 12).skip(request.number("at", 0)).limit(4).toArray()));
    startOnce(
        "{path: /items, query: {at: '{{ $page }}'}, records: '.items[] | select(.id > 9)', id: .id, paging: {type: offset}}");

    assertThat(worker.runKeys()).containsExactly("10", "11");
  }

  @Test
  void undatedRecordsThatSortLastArriveOnTheFirstLoad() throws InterruptedException {
    api.answer(
        request ->
            Response.json(
                request.query("since") != null
                    ? "{\"items\":[{\"id\":2,\"at\":5}]}"
                    : request.query("at") == null
                        ? "{\"items\":[{\"id\":1,\"at\":1},{\"id\":2,\"at\":5}],\"next\":\"A\"}"
                        : "{\"items\":[{\"id\":3,\"at\":null}]}"));
    startOnce(
        "{path: /items, query: {at: '{{ $page }}', since: '{{ $from }}'}, records: '.items[]', id: .id, paging: {type: token, next: .next}, cursor: {field: .at, format: number, order: ascending}}");

    assertThat(worker.runKeys()).containsExactly("1", "2", "3");
    assertThat(worker.storedOffset()).containsEntry("watermark", "5");
  }

  @Test
  void anOrderThatTheApiDoesNotKeepFailsTheRead() {
    api.answerInTurn(items("", 2, 1));
    startOnce(
        "{path: /items, query: {since: '{{ $from }}'}, records: '.items[]', cursor: {field: .id, format: number, order: ascending}}");

    assertThatThrownBy(worker::next).hasMessageContaining("not in ascending order");
  }

  @Test
  void aTokenThatExpiresMidwayRestartsTheReadByItsRule() throws InterruptedException {
    api.answerInTurn(
        items("'next':'A'", 1),
        Response.status(400, "expired"),
        items("'next':'B'", 1),
        items("", 2));
    startOnce(
        "{path: /items, query: {at: '{{ $page }}'}, records: '.items[]', id: .id, paging: {type: token, next: .next}, responses: [{when: '$status == 400', then: restart}]}");

    assertThat(worker.runKeys()).containsExactly("1", "1", "2");
    assertThat(api.requests())
        .extracting(request -> request.query("at"))
        .containsExactly(null, "A", null, "B");
  }

  @Test
  void aUniqueCursorResumesExactlyBehindAnyRecord() throws InterruptedException {
    api.answer(
        request ->
            items("", LongStream.rangeClosed(request.number("since", 1), 9).limit(4).toArray()));
    String read =
        "{path: /items, query: {since: '{{ $from }}', page: '{{ $page }}'}, records: '.items[]', id: .id, paging: {type: page}, cursor: {field: .id, format: number, order: ascending, unique: true}}";
    List<Object> keys = new ArrayList<>();

    for (int i = 0; i < 9; i++) {
      startOnce(read);
      keys.add(worker.next().key());
    }

    assertThat(keys).containsExactly("1", "2", "3", "4", "5", "6", "7", "8", "9");
  }

  @Test
  void aPositionOlderThanTheRetentionIsAGap() throws InterruptedException {
    api.answerInTurn(items(""));
    worker.store(
        Map.of("adapter", "shop", "endpoint", "items"),
        Map.of("watermark", "2020-01-01T00:00:00Z"));
    String read =
        "{path: /items, query: {since: '{{ $from }}'}, records: '.items[]', cursor: {field: .at, retention: 30d}}";

    startOnce(read);
    assertThatThrownBy(worker::next).hasMessageContaining("older than what the API keeps");

    startOnce(read, "on.gap", "report");
    worker.run();
    assertThat(Instant.parse(api.requests().get(0).query("since")))
        .isBetween(
            Instant.now().minus(Duration.ofDays(31)), Instant.now().minus(Duration.ofDays(29)));
  }

  @Test
  void anUnchangedListOfOnePageIsAskedForConditionally() throws InterruptedException {
    api.answer(
        request ->
            "\"v1\"".equals(request.headers().get("If-None-Match"))
                ? Response.status(304, "")
                : items("", 1).header("ETag", "\"v1\""));
    startOnce(LIST);
    assertThat(worker.runKeys()).containsExactly("1");

    start(LIST);

    assertThat(worker.run()).isEmpty();
    assertThat(worker.run()).isEmpty();
  }

  @Test
  void theTagOfAFirstPageDoesNotSpeakForTheOthers() throws InterruptedException {
    api.answer(
        request ->
            (request.query("at") == null ? items("'next':'A'", 1) : items("", 2))
                .header("ETag", "\"v1\""));
    start(
        "{path: /items, query: {at: '{{ $page }}'}, records: '.items[]', id: .id, paging: {type: token, next: .next}}");

    worker.run();
    worker.run();

    assertThat(api.requests()).noneMatch(request -> request.headers().containsKey("If-None-Match"));
  }

  /**
   * Searches as HubSpot does: 200 a page, by an offset in the token, and no further than 10,000.
   */
  private Response search(FakeApi.Request request) {
    long from = request.number("from", 0);
    long skip = request.number("after", 0);
    if (skip + 200 > 10_000) {
      return Response.status(400, "past the cap");
    }
    boolean byId = request.query("above") != null;
    long above = request.number("above", 0);
    Comparator<Map.Entry<Long, Long>> order =
        byId
            ? Map.Entry.comparingByKey()
            : Map.Entry.<Long, Long>comparingByValue()
                .thenComparing(Map.Entry.comparingByKey(Comparator.reverseOrder()));
    List<Map.Entry<Long, Long>> found =
        modified.entrySet().stream()
            .filter(
                record ->
                    byId
                        ? record.getValue() == from && record.getKey() > above
                        : record.getValue() >= from)
            .sorted(order)
            .toList();
    String after = found.size() > skip + 200 ? ",\"after\":\"" + (skip + 200) + "\"" : "";
    return Response.json(
        found.stream()
            .skip(skip)
            .limit(200)
            .map(record -> "{\"id\":" + record.getKey() + ",\"at\":" + record.getValue() + "}")
            .collect(joining(",", "{\"results\":[", "]" + after + "}")));
  }
}
