package io.millrace.common.task;

import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A failure that is no record's fault and may pass, so that the work is tried again. */
public final class Outage extends RuntimeException {
  private final Duration leastWait;
  private final boolean isThrottle;
  private final Consumer<Duration> onWait;

  public Outage(String message, @Nullable Throwable cause) {
    this(message, cause, Duration.ZERO, false, wait -> {});
  }

  /** An outage whose end the other side has announced. */
  public Outage(Duration leastWait, String message) {
    this(message, null, leastWait, false, wait -> {});
  }

  private Outage(
      @Nullable String message,
      @Nullable Throwable cause,
      Duration leastWait,
      boolean isThrottle,
      Consumer<Duration> onWait) {
    super(message, cause);
    this.leastWait = leastWait;
    this.isThrottle = isThrottle;
    this.onWait = onWait;
  }

  /** The other side is well, and asks for a slower pace. */
  public static Outage throttle(Duration leastWait, String message) {
    return new Outage(message, null, leastWait, true, wait -> {});
  }

  /** The same outage, which tells {@code others} how long it will be waited out. */
  public Outage holdingBack(Consumer<Duration> others) {
    return new Outage(getMessage(), getCause(), leastWait, isThrottle, others);
  }

  Duration leastWait() {
    return leastWait;
  }

  boolean isThrottle() {
    return isThrottle;
  }

  void announce(Duration wait) {
    onWait.accept(wait);
  }
}
