package io.millrace.sink.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sink.task.FakeWorker;
import io.millrace.testing.FakeApi.Response;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConcurrencyTest extends SinkFixture {
  private final AtomicInteger inFlight = new AtomicInteger();
  private final List<Integer> levels = new CopyOnWriteArrayList<>();

  @Test
  void manyRequestsAreInFlightByDefault() {
    CountDownLatch together = new CountDownLatch(32);
    api.answer(
        request -> {
          together.countDown();
          return Response.status(together.await(30, TimeUnit.SECONDS) ? 200 : 400, "{}");
        });
    start(PUT);

    worker.deliver(numbered(32));

    assertThat(worker.deadLetters).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      true  | write: {method: POST, path: /items, body: '{{ $records }}', batch: 7}
      false | write: {method: POST, path: /items, body: '{{ $records }}', batch: 7, id: .key}
      false | write: {method: PUT, path: '/items/{{ $record.key }}', body: ['{{ $record }}']}
      """)
  void whatNamesOneObjectKeepsItsOrderAndIsNeverTwiceInABatch(boolean keyed, String write) {
    Random random = new Random(3);
    Map<Long, List<Long>> stored = new ConcurrentHashMap<>();
    api.answer(
        request -> {
          Thread.sleep(random.nextInt(3));
          List<Long> numbers = numbers(request);
          if (numbers.stream().map(n -> n * n % 41).distinct().count() < numbers.size()) {
            return Response.status(400, "{\"message\":\"duplicate ids\"}");
          }
          if (random.nextInt(10) == 0) {
            return Response.status(500, "{}");
          }
          numbers.forEach(
              n -> stored.computeIfAbsent(n * n % 41, key -> new CopyOnWriteArrayList<>()).add(n));
          return Response.json("{}");
        });
    start(write, "retry.backoff.ms", "1");

    worker.deliver(
        IntStream.range(0, 500)
            .mapToObj(
                n ->
                    record(keyed ? n * n % 41 : null, "{'n':%d,'key':%d}".formatted(n, n * n % 41)))
            .toList());

    assertThat(stored.values().stream().flatMap(List::stream)).hasSize(500);
    assertThat(stored.values()).allSatisfy(values -> assertThat(values).isSorted());
    assertThat(api.requests())
        .allSatisfy(
            request -> assertThat(numbers(request)).map(n -> n * n % 41).doesNotHaveDuplicates());
  }

  @Test
  void concurrencyFallsToWhatTheApiBears() {
    api.answer(request -> Response.status(busyFor(10) > 4 ? 429 : 200, "{}"));
    start(PUT, "retry.backoff.ms", "1");

    worker.deliver(numbered(300));

    assertThat(levels.subList(levels.size() - 100, levels.size())).allMatch(level -> level <= 10);
  }

  @Test
  void aRequestIsNotSentAgainOnceItsPartitionHasGone() throws InterruptedException {
    CountDownLatch revoked = new CountDownLatch(1);
    api.answer(
        request -> {
          revoked.await();
          return Response.status(request.uri().getPath().endsWith("/k0") ? 500 : 200, "{}");
        });
    ApiSinkTask task = new ApiSinkTask();
    worker.start(task, config(PUT, "concurrency", "1"));
    worker.put(numbered(1));
    FakeWorker.eventually().until(() -> api.requests().size() == 1);

    task.close(List.of(FakeWorker.PARTITION));
    revoked.countDown();
    worker.deliver(List.of(worker.record("others", "next", Map.of())));

    assertThat(api.requests())
        .map(request -> request.uri().getPath())
        .containsExactly("/items/k0", "/items/next");
  }

  private int busyFor(int millis) throws InterruptedException {
    int level = inFlight.incrementAndGet();
    levels.add(level);
    Thread.sleep(millis);
    inFlight.decrementAndGet();
    return level;
  }
}
