package io.millrace.common.http;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What to do about a reply. */
public record Verdict(Action action, Duration leastWait, @Nullable String message) {
  /** The values of {@code then} in a response rule. */
  public enum Action {
    ACCEPT,
    EMPTY,
    RETRY,
    THROTTLE,
    RESTART,
    SKIP,
    FAIL
  }

  /** What holds where no rule of the manifest matches. */
  public static Verdict byDefault(int status) {
    return new Verdict(defaultAction(status), Duration.ZERO, null);
  }

  private static Action defaultAction(int status) {
    if (status == 204 || status == 304) {
      return Action.EMPTY;
    }
    if (status / 100 == 2) {
      return Action.ACCEPT;
    }
    if (status == 429) {
      return Action.THROTTLE;
    }
    return status == 408 || status >= 500 ? Action.RETRY : Action.FAIL;
  }
}
