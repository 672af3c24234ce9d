package io.millrace.sink.task;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The target refused a batch for some record's content, and wrote none of it. */
public final class BatchRefused extends RuntimeException {
  private final Duration grace;

  public BatchRefused(String message, @Nullable Throwable cause) {
    this(message, cause, Duration.ZERO);
  }

  /**
   * A refusal that a record of another partition may lift, as a parent row does for its child. The
   * record and those behind it in its partition wait for up to {@code grace}, while others go on.
   */
  public BatchRefused(String message, @Nullable Throwable cause, Duration grace) {
    super(message, cause);
    this.grace = grace;
  }

  Duration grace() {
    return grace;
  }
}
