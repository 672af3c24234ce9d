package io.millrace.bundle.campaign;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/** Writes a history at 50 changes a second, and repeats a write until it has succeeded. */
final class Feed implements AutoCloseable {
  private static final long MS_PER_CHANGE = 20;

  private final History history;
  private final int batch;
  private final Write write;
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private final AtomicLong written = new AtomicLong();
  private Future<?> running = CompletableFuture.completedFuture(null);

  /** Makes these changes. Making them again does no harm. */
  interface Write {
    void make(List<Long> changes) throws Exception;
  }

  Feed(History history, int batch, Write write) {
    this.history = history;
    this.batch = batch;
    this.write = write;
  }

  History history() {
    return history;
  }

  long written() {
    return written.get();
  }

  void start() {
    running =
        clock.scheduleWithFixedDelay(
            this::writeBatch, 0, batch * MS_PER_CHANGE, TimeUnit.MILLISECONDS);
  }

  void writeBatch() {
    List<Long> changes = LongStream.range(written(), written() + batch).boxed().toList();
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(300))
        .atMost(World.PATIENCE)
        .ignoreExceptions()
        .untilAsserted(() -> write.make(changes));
    written.addAndGet(batch);
  }

  /** Ends behind the write in progress, and throws what has ended it before. */
  void stop() throws ExecutionException, InterruptedException {
    if (running.isDone()) {
      running.get();
    }
    clock.shutdown();
    await().atMost(World.PATIENCE).until(clock::isTerminated);
  }

  @Override
  public void close() {
    clock.shutdownNow();
  }
}
