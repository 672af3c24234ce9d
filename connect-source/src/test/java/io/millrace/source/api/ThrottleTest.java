package io.millrace.source.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThrottleTest extends ApiFixture {
  @ParameterizedTest
  @CsvSource({"2, 2000", "1.5, 1500", "date, 1000", "soon, 200"})
  void retryAfterIsWaitedOutAndNeverByZero(String value, long leastMs) throws InterruptedException {
    Duration waited =
        waitAfter(
            request ->
                Response.status(429, "{}")
                    .header("Retry-After", value.equals("date") ? inTwoSeconds() : value),
            "retry.backoff.ms",
            "200");

    assertThat(waited).isGreaterThanOrEqualTo(Duration.ofMillis(leastMs));
  }

  @Test
  void aForbiddenThatIsALimitThrottles() throws InterruptedException {
    Duration waited =
        waitAfter(
            request ->
                Response.status(403, "{\"message\":\"You have exceeded a secondary rate limit.\"}"),
            "adapter.set.responses",
            "[{when: '$status == 403 and (.message | test(\"secondary\"))', then: throttle, wait: 300ms}]");

    assertThat(waited).isGreaterThanOrEqualTo(Duration.ofMillis(300));
  }

  private Duration waitAfter(FakeApi.Handler throttle, String setting, String value)
      throws InterruptedException {
    List<Long> arrivals = new CopyOnWriteArrayList<>();
    api.answer(
        request -> {
          arrivals.add(System.nanoTime());
          return arrivals.size() == 1 ? throttle.answer(request) : items("", 1);
        });
    startOnce(LIST, "retry.attempts", "1", setting, value);

    assertThat(worker.runKeys()).containsExactly("1");
    assertThat(requested()).containsExactly("/api/v2/items", "/api/v2/items");
    return Duration.ofNanos(arrivals.get(1) - arrivals.get(0));
  }

  private static String inTwoSeconds() {
    return DateTimeFormatter.RFC_1123_DATE_TIME.format(
        OffsetDateTime.now(ZoneOffset.UTC).plusSeconds(2));
  }
}
