package io.millrace.source.task;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts Connect's acknowledgements for the records of one page. */
final class Receipt {
  private final AtomicInteger outstanding;
  private final CountDownLatch settled = new CountDownLatch(1);
  private final Runnable whenDelivered;
  private volatile boolean doubtful;

  Receipt(int records, Runnable whenDelivered) {
    this.outstanding = new AtomicInteger(records);
    this.whenDelivered = whenDelivered;
  }

  void acknowledge(boolean mayBeLost) {
    if (mayBeLost) {
      doubtful = true;
    }
    if (outstanding.decrementAndGet() == 0) {
      if (!doubtful) {
        whenDelivered.run();
      }
      settled.countDown();
    }
  }

  boolean awaitSettled(Duration limit) throws InterruptedException {
    return settled.await(limit.toMillis(), TimeUnit.MILLISECONDS);
  }
}
