package io.millrace.source.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.testing.FakeApi.Response;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RepliesTest extends ApiFixture {
  private static final String BODY = "{\"items\":[{\"id\":1},{\"id\":2}]}";

  static Stream<Arguments> passingFaults() {
    return Stream.of(
        Arguments.of(Response.status(500, "{}"), "answered 500"),
        Arguments.of(Response.status(408, ""), "answered 408"),
        Arguments.of(Response.status(429, "{}").header("Retry-After", "soon"), "answered 429"),
        Arguments.of(Response.json("<!DOCTYPE html><title>Log in</title>"), "HTML"),
        Arguments.of(Response.json("{\"items\":[{\"id\":1},"), "cut-off"),
        Arguments.of(Response.json(""), "cut-off"),
        Arguments.of(Response.half(BODY, Duration.ZERO), "no whole reply"),
        Arguments.of(Response.half(BODY, Duration.ofMinutes(1)), "no whole reply"));
  }

  @ParameterizedTest
  @MethodSource("passingFaults")
  void aPassingFaultIsWaitedOut(Response fault) throws InterruptedException {
    api.answerInTurn(fault, fault, Response.json(BODY));
    startOnce(LIST, "timeout.ms", "500");

    assertThat(worker.runKeys()).containsExactly("1", "2");
  }

  @ParameterizedTest
  @MethodSource("passingFaults")
  void aLastingFaultIsNeverAnEmptyResult(Response fault, String cause) {
    api.answerInTurn(fault);
    startOnce(LIST, "timeout.ms", "500", "retry.attempts", "2");

    assertThatThrownBy(worker::next).hasMessageContainingAll("Gave up after 2 attempts", cause);
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 401, 403, 404})
  void anyOtherStatusFailsAtOnceWithTheApisMessage(int status) {
    api.answerInTurn(Response.status(status, "{\"message\":\"no such store\"}"));
    startOnce(LIST);

    assertThatThrownBy(worker::next)
        .hasMessageContainingAll("/api/v2/items answered " + status, "no such store");
    assertThat(api.requests()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {".items[]", ".items"})
  void aMissingRecordsKeyIsAnError(String records) {
    api.answerInTurn(Response.json("{\"error\":\"oops\"}"));
    startOnce(LIST.replace(".items[]", records));

    assertThatThrownBy(worker::next).hasMessageContainingAll("not found", "[error]");
  }

  @Test
  void theManifestsRulesComeBeforeTheDefaults() throws InterruptedException {
    api.answerInTurn(
        Response.status(403, "[]").header("X-Quota-Left", "0"), Response.status(404, "gone"));
    startOnce(
        LIST,
        "adapter.set.responses",
        """
        [{when: '.code == 7', then: fail}, {when: '$status == 403 and $headers["x-quota-left"] == "0"', then: throttle},
         {when: '$text == "gone"', then: empty}]""");

    assertThat(worker.run()).isEmpty();
    assertThat(api.requests()).hasSize(2);
  }

  @Test
  void retryAfterIsWaitedOut() throws InterruptedException {
    List<Long> arrivals =
        arrivals(Response.status(429, "").header("Retry-After", "0.5"), Response.json(BODY));
    startOnce(LIST);

    worker.run();

    assertThat(Duration.ofNanos(arrivals.get(1) - arrivals.get(0)))
        .isGreaterThanOrEqualTo(Duration.ofMillis(500));
  }

  @Test
  void noWindowHoldsMoreRequestsThanTheLimit() throws InterruptedException {
    List<Long> arrivals = arrivals(Response.json(BODY));
    start(LIST, "rate.limit", "3/200ms");

    for (int i = 0; i < 10; i++) {
      worker.run();
    }

    for (int i = 3; i < 10; i++) {
      assertThat(Duration.ofNanos(arrivals.get(i) - arrivals.get(i - 3)))
          .isGreaterThanOrEqualTo(Duration.ofMillis(200));
    }
  }

  @Test
  void aReplyPastALimitIsRefused() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write(new byte[(32 << 20) + 1]);
    }
    api.answerInTurn(
        Response.bytes(200, packed.toByteArray()).header("Content-Encoding", "gzip"),
        Response.json("[".repeat(201)));

    startOnce(LIST.replace(".items[]", ".items // [] | .[]"));
    assertThatThrownBy(worker::next).hasMessageContaining("size limit of 32 MiB");
    startOnce(LIST);
    assertThatThrownBy(worker::next).hasMessageContainingAll("limit", "depth");
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.kafka.connect.json.JsonConverter, java.lang.String",
    "io.millrace.converter.FastJsonConverter, java.math.BigDecimal"
  })
  void aLongNumberTakesTheFormThatTheConverterKeepsExact(String converter, Class<?> type)
      throws InterruptedException {
    api.answerInTurn(Response.json("{\"items\":[{\"id\":1,\"n\":0.12345678901234567890}]}"));
    startOnce(LIST, "value.converter", converter);

    Object number = ((Map<?, ?>) worker.next().value()).get("n");

    assertThat(number).isInstanceOf(type).hasToString("0.12345678901234567890");
  }

  private List<Long> arrivals(Response... responses) {
    List<Long> arrivals = new CopyOnWriteArrayList<>();
    api.answer(
        request -> {
          arrivals.add(System.nanoTime());
          return responses[Math.min(arrivals.size(), responses.length) - 1];
        });
    return arrivals;
  }
}
