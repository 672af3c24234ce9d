package io.millrace.sink.file;

import io.millrace.common.task.TaskId;
import java.util.Collection;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.errors.ConnectException;

/** Does a step for several partitions at once, since on S3 each is mostly waiting. */
final class SideBySide {
  // Each may hold a part of an upload, which is 8 MiB.
  private static final int MOST_THREADS = 4;

  private SideBySide() {}

  interface Step<T> {
    void take(T item) throws InterruptedException;
  }

  /** The first failure breaks off the other steps, and is thrown when they have ended. */
  static <T> void forEach(TaskId task, Collection<T> items, Step<T> step)
      throws InterruptedException {
    ExecutorService threads =
        Executors.newFixedThreadPool(MOST_THREADS, work -> task.newThread("files", work));
    try {
      CompletionService<Boolean> steps = new ExecutorCompletionService<>(threads);
      for (T item : items) {
        Future<Boolean> unused =
            steps.submit(
                () -> {
                  step.take(item);
                  return true;
                });
      }
      for (int i = 0; i < items.size(); i++) {
        steps.take().get();
      }
    } catch (ExecutionException e) {
      threads.shutdownNow();
      // A take-over that went on behind its repetition would shut that out.
      threads.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new ConnectException(e.getCause());
    } finally {
      threads.shutdownNow();
    }
  }
}
