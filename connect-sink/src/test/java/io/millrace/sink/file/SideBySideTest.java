package io.millrace.sink.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.task.Outage;
import io.millrace.common.task.TaskId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SideBySideTest extends FileCase {
  private static final TaskId TASK = TaskId.of(Map.of());

  @Test
  void eachOfManyPartitionsGetsItsFilesInOrder() {
    start("roll.records", "2");

    worker.deliver(
        IntStream.range(0, 36)
            .mapToObj(n -> worker.record("t" + n % 9, null, Map.of("id", n % 9 * 4 + n / 9)))
            .toList());

    assertThat(texts()).hasSize(18);
    assertThat(lines()).isEqualTo(numberLines(36));
  }

  @Test
  void aFailureBreaksOffTheOtherStepsAndIsThrownWhenTheyHaveEnded() {
    Outage outage = new Outage("away", null);
    CountDownLatch together = new CountDownLatch(2);
    AtomicInteger ended = new AtomicInteger();
    SideBySide.Step<Integer> step =
        item -> {
          if (item == 2) {
            together.await();
            throw outage;
          }
          try {
            together.countDown();
            new CountDownLatch(1).await();
          } catch (InterruptedException e) {
            Thread.sleep(50);
            ended.incrementAndGet();
          }
        };

    assertThatThrownBy(() -> SideBySide.forEach(TASK, List.of(0, 1, 2), step)).isSameAs(outage);
    assertThat(ended).hasValue(2);
  }
}
