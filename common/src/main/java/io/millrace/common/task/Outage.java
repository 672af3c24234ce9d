package io.millrace.common.task;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A failure that is no record's fault and may pass, so that the work is tried again. */
public final class Outage extends RuntimeException {
  private final Duration leastWait;

  public Outage(String message, @Nullable Throwable cause) {
    super(message, cause);
    this.leastWait = Duration.ZERO;
  }

  /** An outage whose end the other side has announced. */
  public Outage(Duration leastWait, String message) {
    super(message);
    this.leastWait = leastWait;
  }

  Duration leastWait() {
    return leastWait;
  }
}
