package io.millrace.source.api.sweep;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;

/**
 * Starts work early where a thread is free. The executor may decline by doing nothing: whoever
 * needs the result then does the work itself, so nothing ever waits for a thread.
 */
public record Ahead(Executor executor, int width) {
  public static final Ahead NEVER = new Ahead(work -> {}, 1);

  private static final long MOST_BYTES = 32 << 20;

  public <T> FutureTask<T> start(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    executor.execute(task);
    return task;
  }

  public static <T> T finish(FutureTask<T> task) throws InterruptedException {
    task.run();
    try {
      return task.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof InterruptedException interrupted) {
        throw interrupted;
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e.getCause());
    }
  }

  /** How many pages of this size may be on their way or waiting at once. */
  public int widthFor(long pageBytes) {
    return (int) Math.max(1, Math.min(width, MOST_BYTES / Math.max(1, pageBytes)));
  }
}
