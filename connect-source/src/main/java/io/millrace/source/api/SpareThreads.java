package io.millrace.source.api;

import io.millrace.common.task.TaskId;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The threads on which a task fetches ahead. Work that finds none free is left to its owner. */
final class SpareThreads implements Executor, AutoCloseable {
  private final @Nullable ThreadPoolExecutor pool;

  SpareThreads(TaskId task, int count) {
    pool =
        count < 1
            ? null
            : new ThreadPoolExecutor(
                0,
                count,
                30,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                work -> task.newThread("fetch", work),
                new ThreadPoolExecutor.DiscardPolicy());
  }

  @Override
  public void execute(Runnable work) {
    if (pool != null) {
      pool.execute(work);
    }
  }

  @Override
  public void close() {
    if (pool != null) {
      pool.shutdownNow();
    }
  }
}
