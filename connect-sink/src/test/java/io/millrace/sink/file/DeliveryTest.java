package io.millrace.sink.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.millrace.common.secret.Redactor;
import io.millrace.common.storage.Storage;
import io.millrace.common.task.Outage;
import io.millrace.common.task.Patience;
import io.millrace.common.task.TaskServices;
import io.millrace.sink.task.FakeWorker;
import io.millrace.sink.task.Sink;
import io.millrace.sink.task.Writer;
import io.millrace.sink.task.WritingTask;
import io.millrace.testing.SeaweedFs;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** That each record ends in exactly one file, in a folder and on S3. */
class DeliveryTest {
  /** Sees each call of the storage, before it is made and after. */
  interface Watcher {
    void see(String method, Object[] arguments) throws InterruptedException;
  }

  abstract static class Promises extends FileCase {
    @Test
    void aQuietMixedTopicIsFinishedByTheClock() {
      Schema first = SchemaBuilder.struct().field("id", Schema.INT32_SCHEMA).build();
      Schema second =
          SchemaBuilder.struct()
              .field("id", Schema.INT32_SCHEMA)
              .field("city", Schema.STRING_SCHEMA)
              .build();
      List<SinkRecord> records = new ArrayList<>();
      List<String> expected = new ArrayList<>(List.of("\uFEFFid,city"));
      for (int id = 0; id < 1000; id += 2) {
        records.add(worker.record(null, new Struct(first).put("id", id)));
        records.add(
            worker.record(
                null, id == 500 ? null : new Struct(second).put("id", id + 1).put("city", "Oslo")));
        expected.addAll(id == 500 ? List.of("500,") : List.of(id + ",", (id + 1) + ",Oslo"));
      }
      start("format", "csv", "roll.ms", "300");

      worker.deliver(records);

      assertThat(lines()).isEqualTo(expected);
      assertThat(worker.deadLetters).isEmpty();
    }

    /**
     * The first task stalls as it stages its file, or as it adds the entry that would make it
     * count.
     */
    @ParameterizedTest
    @ValueSource(strings = {".*\\p{XDigit}{12}", ".*2\\.json"})
    void aStalledTaskCannotUndoItsReplacement(String stallsAt) throws InterruptedException {
      CountDownLatch stalled = new CountDownLatch(1);
      CountDownLatch replaced = new CountDownLatch(1);
      try (FakeWorker slow = new FakeWorker()) {
        slow.start(
            watched(
                (method, arguments) -> {
                  if (method.equals("create") && arguments[0].toString().matches(stallsAt)) {
                    stalled.countDown();
                    replaced.await();
                  }
                }),
            config("roll.records", "21"));
        slow.put(numbers(slow, 21));
        stalled.await();
        assertThat(bytes()).isEmpty();

        start("roll.records", "31");
        worker.deliver(numbers(worker, 31));
        replaced.countDown();

        assertThat(slow.awaitSeek()).isZero();
      }
      assertThat(lines()).isEqualTo(numberLines(31));
      assertThat(read(".millrace-sink/*/*/*/*")).isEmpty();
    }

    @Test
    void anOwnerThatIsShutOutTakesThePartitionBackOnce() {
      start("roll.records", "10");
      List<SinkRecord> records = numbers(worker, 30);
      worker.put(records.subList(0, 10));
      await().until(() -> lines().size() == 10);

      takeOverAsAStaleTask(records.get(0));
      worker.put(records.subList(10, 20));
      assertThat(worker.awaitSeek()).isEqualTo(10);
      worker.put(records.subList(10, 20));
      await().untilAsserted(() -> assertThat(lines()).isEqualTo(numberLines(20)));

      takeOverAsAStaleTask(records.get(0));
      assertThatThrownBy(() -> worker.deliver(records.subList(20, 30)))
          .hasMessageContaining("twice taken over");
    }

    private void takeOverAsAStaleTask(SinkRecord written) {
      Set<String> entries = read(".millrace-sink/*/*/*.json").keySet();
      try (FakeWorker stale = new FakeWorker()) {
        stale.start(watched((method, arguments) -> {}), config());
        stale.put(List.of(written));
        await().until(() -> !entries.containsAll(read(".millrace-sink/*/*/*.json").keySet()));
      }
    }

    @Test
    void aCrashAtAnyStepLeavesEachRecordInOneFile() {
      String base = folder;
      boolean crashed = true;
      for (int step = 0; crashed; step++) {
        folder = base + "/" + step;
        AtomicInteger left = new AtomicInteger(step);
        Watcher crash =
            (method, arguments) -> {
              if (method.matches("create|move|delete") && left.getAndDecrement() <= 0) {
                throw new IllegalStateException("crash");
              }
            };
        try (FakeWorker before = new FakeWorker();
            FakeWorker after = new FakeWorker()) {
          before.start(
              watched(crash), config("file.name", "{{ .id % 2 }}.jsonl", "roll.records", "3"));
          crashed = catchThrowable(() -> before.deliver(numbers(before, 5))) != null;
          // No offset reached Kafka, and files now end elsewhere.
          after.start(
              new FileSinkTask(),
              config("file.name", "{{ .id % 2 }}.jsonl", "roll.offsets", "people:0:8"));
          after.deliver(numbers(after, 8));
        }
        assertThat(lines()).as("step %d", step).containsExactlyInAnyOrderElementsOf(numberLines(8));
        assertThat(left.get() < 0).isEqualTo(crashed);
      }
    }

    @Test
    void anOutageAtAnyStepIsWaitedOut() {
      Random random = new Random(7);
      AtomicInteger outages = new AtomicInteger();
      worker.start(
          watched(
              (method, arguments) -> {
                if (random.nextInt(14) == 0) {
                  outages.incrementAndGet();
                  throw new Outage("away", null);
                }
              }),
          config("roll.records", "2", "retry.backoff.ms", "1"));

      worker.deliver(numbers(worker, 16));

      assertThat(lines()).isEqualTo(numberLines(16));
      assertThat(outages).hasPositiveValue();
      assertThat(worker.deadLetters).isEmpty();
    }

    @Test
    void resetOffsetsWriteAgainAndOverwriteNothing() {
      List<SinkRecord> records = numbers(worker, 2);
      export(records, "file.name", "all.jsonl");
      worker.close();

      new FileSinkConnector()
          .alterOffsets(config(), Collections.singletonMap(FakeWorker.PARTITION, null));
      start("file.name", "all.jsonl", "roll.records", "2");
      worker.deliver(records);

      assertThat(texts()).containsOnlyKeys("all.jsonl", "all-0-000000000000.jsonl");
      new FileSinkConnector().alterOffsets(config(), Map.of());
      assertThat(read(".millrace-sink/**")).isEmpty();
      assertThat(lines()).hasSize(4);
    }

    SinkTask watched(Watcher watcher) {
      Storage real = storage();
      Storage storage =
          (Storage)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {Storage.class},
                  (proxy, method, arguments) -> {
                    Watcher told = arguments == null ? (name, none) -> {} : watcher;
                    told.see(method.getName(), arguments);
                    try {
                      Object result = method.invoke(real, arguments);
                      told.see(method.getName(), arguments);
                      return result;
                    } catch (InvocationTargetException e) {
                      throw e.getCause();
                    }
                  });
      return new WritingTask() {
        @Override
        protected Sink sink(Map<String, String> config) {
          return new OnStorage(FileSink.of(config), storage);
        }
      };
    }
  }

  private record OnStorage(FileSink sink, Storage storage) implements Sink {
    @Override
    public List<String> probe(TaskServices task, List<String> topics, List<SinkRecord> sample) {
      return sink.probe(task, topics, sample);
    }

    @Override
    public Patience patience() {
      return sink.patience();
    }

    @Override
    public Redactor redactor() {
      return sink.redactor();
    }

    @Override
    public Writer open(TaskServices task) {
      return new RollingWriter(sink, storage, task);
    }
  }

  @Nested
  class OnS3 extends Promises {
    @BeforeEach
    void useSeaweedFs() {
      store = SeaweedFs.shared().settings();
      folder = SeaweedFs.shared().newFolder();
    }

    @Test
    void aLargeFileGoesInParts() {
      String text = "x".repeat(1 << 20);
      byte[] file = export(Stream.generate(() -> worker.record(null, text)).limit(18).toList());

      assertThat(Arrays.equals(file, ('"' + text + "\"\n").repeat(18).getBytes(UTF_8))).isTrue();
    }
  }

  @Nested
  class InAFolder extends Promises {
    @Test
    void anOpenFileIsInvisibleAndHoldsItsOffsetsBack() {
      start("roll.bytes", "25");

      worker.put(numbers(worker, 8));
      worker.awaitCommitted(6);

      assertThat(texts())
          .containsOnlyKeys("people-0-000000000000.jsonl", "people-0-000000000003.jsonl");
      assertThat(lines()).isEqualTo(numberLines(6));
    }

    @Test
    void aPartitionThatComesBackStartsFromItsLastFile() {
      FileSinkTask task = new FileSinkTask();
      worker.start(task, config("roll.records", "5"));
      List<SinkRecord> records = numbers(worker, 10);
      worker.put(records.subList(0, 8));
      worker.awaitCommitted(5);

      task.close(List.of(FakeWorker.PARTITION));
      task.open(List.of(FakeWorker.PARTITION));
      worker.deliver(records);

      assertThat(lines()).isEqualTo(numberLines(10));
    }

    @Test
    void aTopicThatWasMadeAnewIsNotTakenForTheOldOne() {
      for (long day = 1; day <= 2; day++) {
        start("file.name", "{{ $date }}/{{ $hour }}-{{ $key }}", "roll.idle.ms", "1");
        worker.record(null, null);
        worker.deliver(
            List.of(
                new SinkRecord(
                    "people",
                    0,
                    null,
                    "k",
                    null,
                    day,
                    0,
                    Duration.ofDays(day).toMillis(),
                    TimestampType.CREATE_TIME)));
      }

      assertThat(texts())
          .isEqualTo(Map.of("1970-01-02/00-k.jsonl", "1\n", "1970-01-03/00-k.jsonl", "2\n"));
    }

    @ParameterizedTest
    @CsvSource({"0, 1000, 1", "0, 5000, 2", "7, 5000, 1"})
    void norIsOneWhoseRecordsAreNoNewer(long oldStart, long time, long value) {
      numbers(worker, 9);
      start("roll.records", "2");
      worker.deliver(List.of(stamped(oldStart, 5000, 1), stamped(oldStart + 1, 5000, 1)));
      List<SinkRecord> anew = List.of(stamped(0, time, value), stamped(1, time, 3));

      for (int deliveries = 0; deliveries < 2; deliveries++) {
        start("roll.records", "2");
        worker.deliver(anew);
      }

      assertThat(lines()).containsExactlyInAnyOrder("1", "1", "" + value, "3");
    }

    private static SinkRecord stamped(long offset, long time, long value) {
      return new SinkRecord(
          "people", 0, null, null, null, value, offset, time, TimestampType.CREATE_TIME);
    }

    @Test
    void manyNamesAreNotAllKeptOpen() {
      start("file.name", "{{ .id }}.jsonl");

      worker.put(numbers(worker, 501));
      worker.awaitCommitted(500);

      assertThat(lines()).containsExactlyInAnyOrderElementsOf(numberLines(500));
    }

    @ParameterizedTest
    @CsvSource(
        delimiter = '|',
        value = {
          "{\"version\":2} | has format 2",
          "{\"version\":1} | damaged",
          "'' | damaged",
          "{ | damaged"
        })
    void aJournalThatItCannotReadStopsTheTask(String entry, String message) throws IOException {
      Files.writeString(
          Files.createDirectories(Path.of(folder, ".millrace-sink/unnamed/0-people"))
              .resolve("000000000001.json"),
          entry);
      start();

      assertThatThrownBy(() -> worker.deliver(numbers(worker, 1))).hasMessageContaining(message);
    }
  }
}
