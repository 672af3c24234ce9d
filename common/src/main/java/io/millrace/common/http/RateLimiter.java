package io.millrace.common.http;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * Keeps requests within a rolling window. A request holds its place until a whole window after its
 * reply, so the limit holds as the server counts it, however long the way there took. (A token
 * bucket would let twice the limit through across the edge of a window.)
 */
public final class RateLimiter {
  private final long windowNanos;
  private final int requests;
  private final Deque<Long> freeAt = new ArrayDeque<>();
  private int inFlight;

  public RateLimiter(Rate rate) {
    this.windowNanos = rate.window().toNanos();
    this.requests = rate.requests();
  }

  synchronized void acquire() throws InterruptedException {
    while (true) {
      long now = System.nanoTime();
      while (!freeAt.isEmpty() && freeAt.getFirst() - now <= 0) {
        freeAt.removeFirst();
      }
      if (inFlight + freeAt.size() < requests) {
        inFlight++;
        return;
      }
      TimeUnit.NANOSECONDS.timedWait(
          this, freeAt.isEmpty() ? windowNanos : freeAt.getFirst() - now);
    }
  }

  synchronized void release() {
    inFlight--;
    freeAt.addLast(System.nanoTime() + windowNanos);
  }
}
