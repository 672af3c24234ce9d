package io.millrace.common.http;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Keeps requests within a rolling window. A request holds its place until a whole window after its
 * reply, so the limit holds as the server counts it, however long the way there took. (A token
 * bucket would let twice the limit through across the edge of a window.)
 *
 * <p>Each caller brings its own rate, and is held to it with everyone's requests counted.
 */
final class RateLimiter {
  // Oldest first.
  private final List<Long> endedAt = new ArrayList<>();
  private long longestWindowNanos;
  private int inFlight;

  synchronized void acquire(Rate rate) throws InterruptedException {
    long window = rate.window().toNanos();
    longestWindowNanos = Math.max(longestWindowNanos, window);
    for (long wait = waitNanos(rate.requests(), window);
        wait > 0;
        wait = waitNanos(rate.requests(), window)) {
      TimeUnit.NANOSECONDS.timedWait(this, wait);
    }
    inFlight++;
  }

  /** A request that was not {@code sent} frees its place at once. */
  synchronized void release(boolean sent) {
    inFlight--;
    if (!sent) {
      notifyAll();
      return;
    }
    endedAt.add(System.nanoTime());
    int half = endedAt.size() / 2;
    if (isForgotten(half)) {
      endedAt.subList(0, half + 1).clear();
    }
  }

  /** Whether no request counts against a window any more. */
  synchronized boolean isIdle() {
    return inFlight == 0 && (endedAt.isEmpty() || isForgotten(endedAt.size() - 1));
  }

  private long waitNanos(int requests, long window) {
    int places = requests - inFlight;
    if (places <= 0) {
      return window;
    }
    return endedAt.size() < places
        ? 0
        : endedAt.get(endedAt.size() - places) + window - System.nanoTime();
  }

  private boolean isForgotten(int index) {
    return System.nanoTime() - endedAt.get(index) > longestWindowNanos;
  }
}
