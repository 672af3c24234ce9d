package io.millrace.bundle;

import static io.millrace.bundle.Stack.BROKER;
import static io.millrace.bundle.Stack.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ExactlyOnceSourceIT {
  private static final int RECORDS = 200_000;
  private static final int KILLS = 5;

  @AutoClose private final FakeApi api = new FakeApi();

  @AutoClose
  private final Worker worker =
      new Worker(
          BROKER,
          Stack.FOLDER.resolve("transactional"),
          Stack.PLUGINS.toString(),
          // A restarted worker waits for the transaction that the killed one left open.
          "exactly.once.source.support=enabled\nproducer.transaction.timeout.ms=8000\n",
          Stack.QUICK_JVM,
          Stack.SECRETS);

  @Test
  void eachRecordIsCommittedOnceAlthoughTheWorkerIsKilledFiveTimes() {
    AtomicLong served = new AtomicLong();
    AtomicLong gate = new AtomicLong();
    api.answer(
        request -> {
          long first = request.number("since", 1);
          // The read must not be over before the last kill.
          await()
              .atMost(Duration.ofMinutes(2))
              .pollDelay(Duration.ZERO)
              .until(() -> first < gate.get());
          long last = Math.min(first + 999, RECORDS);
          served.set(last);
          Response page =
              Response.json(
                  LongStream.rangeClosed(first, last)
                      .mapToObj(id -> "{\"id\":" + id + "}")
                      .collect(joining(",", "[", "]")));
          return last == RECORDS ? page : page.header("Link", "</unused>; rel=next");
        });
    Map<String, String> refused = Examples.hubSpotSource(api, "once");
    refused.put("exactly.once.support", "required");
    assertThat(worker.put("once", refused).body().path("message").asText())
        .contains("contacts cannot be read exactly once");
    Map<String, String> source = Examples.numbers(api, "once");
    source.put("exactly.once.support", "required");
    worker.deploy("once", source);

    for (int kill = 1; kill <= KILLS; kill++) {
      long halfway = kill * 35_000L - 15_000;
      gate.set(kill * 35_000L);
      // Killed while records beyond the committed ones are on their way.
      eventually()
          .pollInterval(Duration.ofMillis(5))
          .until(() -> served.get() >= halfway && end() >= halfway);
      worker.killAndRestart();
    }
    gate.set(Long.MAX_VALUE);
    eventually().until(() -> worker.offset("once").path("watermark").asInt() == RECORDS);

    List<Integer> ids = new ArrayList<>();
    BROKER.read("once", record -> ids.add(Integer.valueOf(record.key())));
    assertThat(ids.equals(IntStream.rangeClosed(1, RECORDS).boxed().toList()))
        .as("each of %d ids once and in order, among %d", RECORDS, ids.size())
        .isTrue();
  }

  private static long end() {
    TopicPartition partition = new TopicPartition("once", 0);
    try {
      return BROKER
          .admin()
          .listOffsets(Map.of(partition, OffsetSpec.latest()))
          .partitionResult(partition)
          .get(1, TimeUnit.SECONDS)
          .offset();
    } catch (ExecutionException | TimeoutException | InterruptedException notYet) {
      return 0;
    }
  }
}
