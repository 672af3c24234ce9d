package io.millrace.common.task;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Ends a task's background threads. */
public final class Interrupts {
  private static final Executor IN_A_SECOND =
      CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run);

  private Interrupts() {}

  /** Interrupts now and then each second, since a library may swallow one. It does not block. */
  public static void untilEnded(Thread thread) {
    if (thread.isAlive()) {
      thread.interrupt();
      IN_A_SECOND.execute(() -> untilEnded(thread));
    }
  }
}
