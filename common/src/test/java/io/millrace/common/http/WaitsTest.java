package io.millrace.common.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import okhttp3.Headers;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitsTest {
  // 1,800,000,000 as a Unix time.
  private static final String NOW = "Fri, 15 Jan 2027 08:00:00 GMT";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2 | PT2S",
        "1.5 | PT1.5S",
        "Fri, 15 Jan 2027 08:00:07 GMT | PT7S",
        "Fri, 15 Jan 2027 07:00:00 GMT | PT0S",
        "2027-01-15T08:00:09Z | PT9S",
        "soon | PT0S",
        "-5 | PT0S",
        "86399 | PT23H59M59S",
        "86401 | PT24H",
        "999999999999999999 | PT24H"
      })
  void readsRetryAfterByTheServersClock(String value, Duration wait) {
    assertThat(Waits.asked(Headers.of("Date", NOW, "Retry-After", value))).isEqualTo(wait);
  }

  @ParameterizedTest
  @CsvSource({
    "X-RateLimit-, 0, 1800000060, PT1M",
    "x-rate-limit-, 0, 1800000060000, PT1M",
    "x-ratelimit-, 0.0, 45, PT45S",
    "RateLimit-, 0, 45, PT45S",
    "x-ratelimit-, 590.0, 45, PT0S"
  })
  void readsWhenASpentQuotaResets(String prefix, String left, String reset, Duration wait) {
    assertThat(
            Waits.asked(
                Headers.of("Date", NOW, prefix + "remaining", left, prefix + "reset", reset)))
        .isEqualTo(wait);
  }
}
