package io.millrace.source.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.FakeApi.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CursorTest extends ApiFixture {
  private static final String READ =
      "{path: /items, query: {since: '{{ $from }}'}, records: '.[]', id: .id, cursor: {field: .at, lookback: 5m}}";

  private final Map<String, String> records = new ConcurrentSkipListMap<>();

  @BeforeEach
  void serveRecords() {
    api.answer(request -> Response.json(records.values().stream().collect(joining(",", "[", "]"))));
  }

  @Test
  void unchangedRecordsArriveOnceHoweverOftenTheApiListsThem() throws InterruptedException {
    put("1", "2026-03-01T10:00:00Z", "a");
    put("2", "2026-03-01T10:01:00Z", "a");
    start(READ);

    assertThat(worker.runKeys()).containsExactly("1", "2");
    for (int i = 0; i < 20; i++) {
      assertThat(worker.run()).isEmpty();
    }
    start(READ);
    assertThat(worker.run()).isEmpty();
  }

  @Test
  void aRestartAsksFromTheStoredWatermarkLessTheLookback() throws InterruptedException {
    put("1", "2026-03-01T09:00:00+07:00", "a");
    put("2", "2026-03-01T03:00:00Z", "a");
    startOnce(READ);
    worker.run();
    startOnce(READ);
    worker.run();

    assertThat(worker.storedOffset()).containsEntry("watermark", "2026-03-01T03:00:00Z");
    assertThat(api.requests())
        .extracting(request -> request.query("since"))
        .containsExactly(null, "2026-03-01T02:55:00Z");
  }

  @Test
  void aSecondEditInTheSameSecondAndALateRecordArrive() throws InterruptedException {
    put("1", "2026-03-01T10:00:00Z", "a");
    startOnce(READ);
    worker.run();

    put("1", "2026-03-01T10:00:00Z", "b");
    put("2", "2026-03-01T09:58:00Z", "late");
    startOnce(READ);

    assertThat(worker.runKeys()).containsExactly("1", "2");
  }

  @Test
  void aRecordDatedInTheFutureHidesNoOther() throws InterruptedException {
    put("1", "2099-01-01T00:00:00Z", "a");
    records.put("undated", "{\"id\":\"undated\",\"at\":null}");
    startOnce(READ);
    assertThat(worker.runKeys()).containsExactly("1", "undated");

    put("2", Instant.now().toString(), "a");
    startOnce(READ);

    assertThat(worker.runKeys()).containsExactly("2");
  }

  @Test
  void anAgeIsResolvedOnce() throws InterruptedException {
    startOnce(READ, "start", "30d");
    worker.run();
    startOnce(READ, "start", "1d");
    worker.run();

    Instant since = Instant.parse(api.requests().get(1).query("since"));
    assertThat(api.requests().get(0).query("since")).isEqualTo(since.toString());
    assertThat(since)
        .isBetween(
            Instant.now().minus(Duration.ofDays(31)), Instant.now().minus(Duration.ofDays(30)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "format: epoch_millis, lookback: 1s | 1772359200123 | 1772359199123",
        "format: epoch_seconds, lookback: 0s, inclusive: false | 1772359200 | 1772359199",
        "format: number, lookback: 3 | 9007199254740996 | 9007199254740993",
        "timezone: Asia/Bangkok, lookback: 0s | \"2026-03-01 17:00:00.5\" | 2026-03-01T17:00:00+07:00",
        "format: dd.MM.yyyy HH:mm, request_format: yyyy-MM-dd | \"01.03.2026 10:00\" | 2026-03-01"
      })
  void eachFormatAsksFromAValueThatMissesNothing(String cursor, String value, String since)
      throws InterruptedException {
    records.put("1", "{\"id\":1,\"at\":" + value + "}");
    start(READ.replace("lookback: 5m", cursor));

    assertThat(worker.runKeys()).containsExactly("1");
    assertThat(worker.run()).isEmpty();
    assertThat(api.requests().get(1).query("since")).isEqualTo(since);
  }

  private void put(String id, String at, String content) {
    records.put(id, "{\"id\":\"%s\",\"at\":\"%s\",\"content\":\"%s\"}".formatted(id, at, content));
  }
}
