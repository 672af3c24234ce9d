package io.millrace.source.api.sweep;

import io.millrace.source.task.Room;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;

/**
 * Starts work early where a thread is free. The executor may decline by doing nothing: whoever
 * needs the result then does the work itself, so nothing ever waits for a thread.
 */
public record Ahead(Executor executor, int width, Room.Share share) {
  public static final Ahead NEVER = new Ahead(work -> {}, 1, new Room().shareOf(Map.of()));

  // For all readers of the task that are in a run.
  private static final long MOST_BYTES = 32 << 20;

  public <T> FutureTask<T> start(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    executor.execute(task);
    return task;
  }

  /** The same for a page, unless one of that size would take what is other readers'. */
  <T> FutureTask<T> startPage(long pageBytes, Callable<T> work) {
    int readers = share.readers();
    return readers == 1 || pageBytes <= MOST_BYTES / readers ? start(work) : new FutureTask<>(work);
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
    return (int)
        Math.max(1, Math.min(width, MOST_BYTES / share.readers() / Math.max(1, pageBytes)));
  }
}
