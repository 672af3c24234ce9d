package io.millrace.source.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RoomTest {
  private static final long ALL = Room.CAPACITY_BYTES;

  private final Room room = new Room();

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @Test
  void aReaderThatIsAloneNeverWaits() {
    Room.Share alone = running("a");

    assertThat(alone.tryTake(3 * ALL)).isTrue();
    assertThat(alone.tryTake(3 * ALL)).isTrue();
  }

  @Test
  void aSmallPageDoesNotOvertakeALargeOne() throws Exception {
    Room.Share first = running("a");
    Room.Share second = running("b");
    first.take(ALL / 2);
    second.take(ALL);
    Future<?> large = take(running("c"), ALL);
    await().until(first::keepsOthersWaiting);

    second.correct(-ALL);

    assertThat(running("d").tryTake(1)).isFalse();
    assertThat(large).isNotDone();
    first.endRun();
    large.get();
  }

  @Test
  void aReaderThatItsApiHoldsUpStopsNoOther() throws Exception {
    Room.Share stalled = running("a");
    stalled.take(2 * ALL);
    assertThat(running("b").tryTake(1)).isFalse();

    Future<?> request = threads.submit(() -> stalled.asking(new LinkedBlockingQueue<>()::take));

    running("b").take(1);
    assertThat(request).isNotDone();
  }

  @Test
  void readersThatWaitInMidPageAllGetOnWithinTheBound() throws Exception {
    long step = ALL / 8;
    AtomicLong held = new AtomicLong();
    List<Callable<Long>> readers = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      Room.Share share = running("r" + i);
      readers.add(
          () -> {
            long most = 0;
            for (int page = 0; page < 100; page++) {
              for (int part = 0; part < 3; part++) {
                share.take(step);
                most = Math.max(most, held.addAndGet(step));
              }
              held.addAndGet(-3 * step);
              share.release();
            }
            return most;
          });
    }

    for (Future<Long> most : threads.invokeAll(readers)) {
      assertThat(most.get()).isLessThanOrEqualTo(ALL + 3 * step);
    }
  }

  private Room.Share running(String name) {
    Room.Share share = room.shareOf(Map.of("name", name));
    share.beginRun();
    return share;
  }

  private Future<?> take(Room.Share share, long bytes) {
    return threads.submit(
        () -> {
          share.take(bytes);
          return true;
        });
  }
}
