package io.millrace.common.task;

import org.jspecify.annotations.Nullable;

/**
 * Notices when an exactly-once worker has ended a transaction. Such a worker acknowledges a record
 * that a transform dropped only with the next one that it writes, which may never come. But it
 * alone calls a task's {@code commit} on the thread that polls and then polls again, and it does
 * that only if it has written or dropped all that it got.
 */
public final class Transactions {
  private volatile @Nullable Thread poller;
  private boolean hasEnded;

  /** For the task's {@code commit}. */
  public void commit() {
    if (Thread.currentThread().equals(poller)) {
      hasEnded = true;
    }
  }

  /** For the start of each poll: whether one has ended since the last. */
  public boolean poll() {
    poller = Thread.currentThread();
    boolean ended = hasEnded;
    hasEnded = false;
    return ended;
  }
}
