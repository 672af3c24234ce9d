package io.millrace.common.auth;

import io.millrace.common.http.Credential;
import io.millrace.common.value.Values;
import java.time.Instant;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/** A credential that was obtained at run time. {@code text} tells it from the next one. */
record Token(String text, Credential credential, Instant renewAt) {
  static final Instant NEVER = Instant.ofEpochMilli(Long.MAX_VALUE);

  private static final long LONGEST_MARGIN_MS = 60_000;

  /**
   * Shortly before the end of a life of {@code seconds}. With none, a token serves until refused.
   */
  static Instant renewal(Instant askedAt, @Nullable Object seconds) {
    String text = seconds == null ? "" : Values.text(seconds);
    long lifeMs = text.matches("\\d{1,9}(\\.\\d+)?") ? (long) (Double.parseDouble(text) * 1000) : 0;
    return lifeMs == 0
        ? NEVER
        : askedAt.plusMillis(lifeMs - Math.min(lifeMs / 10, LONGEST_MARGIN_MS));
  }

  Token secondHand() {
    return new Token(text, new SecondHand(credential), renewAt);
  }

  boolean isFresh() {
    return Instant.now().isBefore(renewAt);
  }

  @Override
  public String toString() {
    return "a token until " + renewAt;
  }

  private record SecondHand(Credential own) implements Credential {
    @Override
    public Request sign(Request request) {
      return own.sign(request);
    }

    @Override
    public HttpUrl removeFrom(HttpUrl url) {
      return own.removeFrom(url);
    }

    @Override
    public boolean isSecondHand() {
      return true;
    }
  }
}
