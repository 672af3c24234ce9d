package io.millrace.sink.file;

import static java.util.stream.Collectors.groupingBy;

import io.millrace.common.task.TaskServices;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * Publishes each partition's files in order, in the background, while the next ones are drafted.
 */
final class Publisher implements AutoCloseable {
  private final TaskServices task;
  private Future<?> running = CompletableFuture.completedFuture(true);

  Publisher(TaskServices task) {
    this.task = task;
  }

  /**
   * Takes charge of these rolls, once the earlier ones are published. Throws what those ended in,
   * so that no roll is published behind one that failed.
   */
  void publish(List<Roll> rolls) throws InterruptedException {
    if (rolls.isEmpty() && !running.isDone()) {
      return;
    }
    try {
      running.get();
    } catch (ExecutionException | InterruptedException e) {
      rolls.forEach(Roll::close);
      if (e instanceof InterruptedException stop) {
        throw stop;
      }
      throw new ConnectException("Cannot publish a file", e.getCause());
    }
    if (!rolls.isEmpty()) {
      FutureTask<Boolean> next = new FutureTask<>(() -> publishNow(rolls));
      running = next;
      task.id().startThread("publisher", next);
    }
  }

  @Override
  public void close() {
    running.cancel(true);
  }

  private boolean publishNow(List<Roll> rolls) throws InterruptedException {
    try {
      SideBySide.forEach(
          task.id(),
          rolls.stream().collect(groupingBy(Roll::journal)).values(),
          ofPartition -> {
            for (Roll roll : ofPartition) {
              task.retries().run(roll::publish);
            }
          });
      return true;
    } finally {
      rolls.forEach(Roll::close);
    }
  }
}
