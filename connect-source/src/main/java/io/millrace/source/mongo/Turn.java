package io.millrace.source.mongo;

import io.millrace.source.task.Position;
import io.millrace.source.task.Room;
import java.time.Duration;

/**
 * One attempt's share of the task's room. The driver keeps a cursor's batch until it has the next,
 * so a reader makes way for others by ending its attempt and going on from its position.
 */
final class Turn implements AutoCloseable {
  // The most that MongoDB sends at once.
  private static final long BATCH_BYTES = 16 << 20;
  // Enough streams can wait for events side by side.
  private static final long WATCHING_BYTES = 1 << 20;
  private static final Duration SHORTEST = Duration.ofSeconds(1);
  // A query that has to sort the collection must not be repeated for every few pages.
  private static final int TIMES_ITS_START = 10;

  private final Room.Share share;
  private long beganNanos;
  private long lastsNanos;
  private boolean hasBatch;

  /** Ends an attempt behind a page that has moved the position. */
  static final class Over extends RuntimeException {}

  /** A reader that {@code watches} expects no documents until it calls {@link #makeRoom}. */
  Turn(Room.Share share, boolean watches) throws InterruptedException {
    share.take(watches ? WATCHING_BYTES : BATCH_BYTES);
    this.share = share;
    this.hasBatch = !watches;
    this.beganNanos = System.nanoTime();
  }

  void makeRoom() throws InterruptedException {
    if (!hasBatch) {
      share.take(BATCH_BYTES);
      hasBatch = true;
      beganNanos = System.nanoTime();
    }
  }

  /** Sends a page that is not the last of its run. */
  void flush(Documents out, Position reached) throws InterruptedException {
    long elapsed = System.nanoTime() - beganNanos;
    if (lastsNanos == 0) {
      lastsNanos = Math.max(SHORTEST.toNanos(), TIMES_ITS_START * elapsed);
    }
    boolean moves = !reached.equals(out.position());
    out.flush(reached);
    if (moves && elapsed > lastsNanos && share.keepsOthersWaiting()) {
      throw new Over();
    }
  }

  @Override
  public void close() {
    share.release();
  }
}
