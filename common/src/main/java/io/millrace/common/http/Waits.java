package io.millrace.common.http;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.config.Durations;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Headers;
import org.jspecify.annotations.Nullable;

/** Reads how long an API wants to be left alone. What makes no sense is a wait of zero. */
public final class Waits {
  // No quota lasts longer, and a mistaken header must not stop a task for years.
  private static final Duration LONGEST = Duration.ofDays(1);
  // Nobody asks for a wait of 31 years, so a larger number is a point in time.
  private static final double FIRST_EPOCH_SECOND = 1e9;
  private static final double FIRST_EPOCH_MILLISECOND = 1e12;
  private static final Pattern SECONDS =
      Pattern.compile("(\\d{1,18}(?:\\.\\d+)?(?:E-?\\d{1,2})?)s?");
  private static final Pattern NOTHING_LEFT = Pattern.compile("0+(?:\\.0+)?");
  private static final List<String> QUOTA_PREFIXES =
      List.of("x-ratelimit-", "x-rate-limit-", "ratelimit-");

  private Waits() {}

  /** The longer of {@code Retry-After} and {@link #untilQuotaResets}. */
  public static Duration asked(Headers headers) {
    Instant date = headers.getInstant("Retry-After");
    Duration retryAfter =
        date == null ? parse(headers.get("Retry-After"), headers) : until(date, headers);
    return longer(retryAfter, untilQuotaResets(headers));
  }

  /** Zero unless the headers say that no request is left. */
  static Duration untilQuotaResets(Headers headers) {
    for (String prefix : QUOTA_PREFIXES) {
      String left = headers.get(prefix + "remaining");
      if (left != null && NOTHING_LEFT.matcher(left).matches()) {
        return parse(headers.get(prefix + "reset"), headers);
      }
    }
    return Duration.ZERO;
  }

  /** Reads seconds, a duration, or the end of the wait as a Unix time or in ISO 8601. */
  public static Duration parse(@Nullable String text, Headers headers) {
    if (text == null) {
      return Duration.ZERO;
    }
    Matcher seconds = SECONDS.matcher(text);
    if (seconds.matches()) {
      double number = Double.parseDouble(seconds.group(1));
      long millis = (long) Math.ceil(number < FIRST_EPOCH_MILLISECOND ? number * 1000 : number);
      return number < FIRST_EPOCH_SECOND
          ? bounded(Duration.ofMillis(millis))
          : until(Instant.ofEpochMilli(millis), headers);
    }
    try {
      return Durations.isDuration(text)
          ? bounded(Durations.parse(text))
          : until(Instant.parse(text), headers);
    } catch (DateTimeException e) {
      return Duration.ZERO;
    }
  }

  static Duration longer(Duration one, Duration other) {
    return one.compareTo(other) > 0 ? one : other;
  }

  // By the server's clock, which is the one that will judge the next request.
  private static Duration until(Instant end, Headers headers) {
    return bounded(
        Duration.between(requireNonNullElse(headers.getInstant("Date"), Instant.now()), end));
  }

  private static Duration bounded(Duration wait) {
    return wait.compareTo(LONGEST) > 0 ? LONGEST : longer(wait, Duration.ZERO);
  }
}
