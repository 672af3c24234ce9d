package io.millrace.source.task;

import io.millrace.common.task.Retries;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the heap that a task's readers hold together, however many they are. A reader takes room
 * before it brings records into memory, and releases all that it has when it holds none.
 *
 * <ul>
 *   <li>Readers are served in the order in which they asked.
 *   <li>One at a time has the <i>pass</i>, with which it takes what it needs beyond the capacity.
 *       So a page of any size gets through, readers that wait in mid-page cannot block each other,
 *       and a reader that is alone never waits.
 *   <li>A reader whose own other side keeps it waiting loses the pass, and keeps what it holds.
 * </ul>
 */
public final class Room {
  public static final long CAPACITY_BYTES = 32 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final Map<Map<String, String>, Share> shares = new ConcurrentHashMap<>();
  private final ReentrantLock lock = new ReentrantLock();
  // Each has a condition of its own, so that a release wakes one thread and not thousands.
  private final Deque<Waiter> line = new ArrayDeque<>();
  private @Nullable Share passHolder;
  private long taken;
  private int running;

  private record Waiter(Share share, Condition turn) {}

  public Share shareOf(Map<String, String> partition) {
    return shares.computeIfAbsent(partition, first -> new Share());
  }

  private <T> T locked(Supplier<T> work) {
    lock.lock();
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }

  private void change(Runnable work) {
    lock.lock();
    try {
      work.run();
      wakeFirst();
    } finally {
      lock.unlock();
    }
  }

  private void wakeFirst() {
    if (!line.isEmpty()) {
      line.getFirst().turn.signal();
    }
  }

  /** What one reader holds. All its threads may use it; between its runs nothing is counted. */
  public final class Share {
    private long held;
    private boolean isRunning;
    private int requests;
    private long heardNanos;

    private Share() {}

    /** Waits until there is room for so many more bytes. */
    public void take(long bytes) throws InterruptedException {
      Waiter waiter = new Waiter(this, lock.newCondition());
      lock.lockInterruptibly();
      try {
        line.addLast(waiter);
        while (!grant(bytes, waiter.equals(line.peekFirst()))) {
          waiter.turn.awaitNanos(PATIENCE.toNanos() / 2);
        }
      } finally {
        line.remove(waiter);
        wakeFirst();
        lock.unlock();
      }
    }

    public boolean tryTake(long bytes) {
      return locked(() -> grant(bytes, line.isEmpty()));
    }

    /** Corrects an estimate, up or down, without waiting. */
    public void correct(long bytes) {
      change(() -> add(isRunning ? Math.max(bytes, -held) : 0));
    }

    public void release() {
      change(
          () -> {
            add(-held);
            passHolder = passHolder == this ? null : passHolder;
          });
    }

    /** Runs a request to a side that may be slow for this reader alone. */
    public <T> T asking(Retries.Attempt<T> request) throws InterruptedException {
      change(() -> heardNanos = requests++ == 0 ? System.nanoTime() : heardNanos);
      try {
        return request.run();
      } finally {
        change(
            () -> {
              requests--;
              heardNanos = System.nanoTime();
            });
      }
    }

    public boolean keepsOthersWaiting() {
      return locked(() -> !line.isEmpty());
    }

    /** How many of the task's readers are in a run; at least one. */
    public int readers() {
      return locked(() -> Math.max(1, running));
    }

    void beginRun() {
      change(
          () -> {
            running += isRunning ? 0 : 1;
            isRunning = true;
          });
    }

    void endRun() {
      change(
          () -> {
            running -= isRunning ? 1 : 0;
            isRunning = false;
            release();
          });
    }

    private boolean grant(long bytes, boolean isFirst) {
      if (!isRunning) {
        return true;
      }
      if (passHolder != this && !(isFirst && taken + bytes <= CAPACITY_BYTES)) {
        if (!isFirst || (passHolder != null && !passHolder.isHeldUp())) {
          return false;
        }
        passHolder = this;
        // What it spent in the line was not its other side's doing.
        heardNanos = System.nanoTime();
        line.stream().filter(other -> other.share == this).forEach(other -> other.turn.signal());
      }
      add(bytes);
      return true;
    }

    private boolean isHeldUp() {
      return requests > 0 && System.nanoTime() - heardNanos > PATIENCE.toNanos();
    }

    private void add(long bytes) {
      held += bytes;
      taken += bytes;
    }
  }
}
