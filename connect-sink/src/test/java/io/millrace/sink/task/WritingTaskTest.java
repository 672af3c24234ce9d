package io.millrace.sink.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import io.millrace.common.secret.Redactor;
import io.millrace.common.task.Outage;
import io.millrace.common.task.Patience;
import io.millrace.common.task.TaskServices;
import io.millrace.common.value.Notices;
import io.millrace.common.value.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WritingTaskTest {
  @AutoClose private final FakeWorker worker = new FakeWorker();
  private final List<Object> written = Collections.synchronizedList(new ArrayList<>());
  private final AtomicBoolean down = new AtomicBoolean();

  @Test
  void aRefusedBatchIsSplitUntilTheBadRecordIsFound() {
    start(1, this::write);

    worker.deliver(records("a", "b", "bad", "c", "d"));

    assertThat(written).containsExactly("a", "b", "c", "d");
    assertThat(worker.deadLetters)
        .containsExactly(
            entry(2L, "Rejected the record at offset 2 of people-0: [redacted] says no"));
  }

  @Test
  void withoutADeadLetterQueueTheTaskFailsAfterTheRestIsWritten() {
    worker.withoutDeadLetterQueue();
    start(1, this::write);

    assertThatThrownBy(() -> worker.deliver(records("a", "bad", "c")))
        .hasMessageContaining("offset 1 of people-0");
    assertThat(written).containsExactly("a", "c");
    assertThat(worker.committable()).isEqualTo(1);
  }

  @Test
  void aRejectedRecordIsFinishedOnlyWhenTheDeadLetterQueueHasIt() {
    CompletableFuture<Void> stored = new CompletableFuture<>();
    worker.reporter = (record, error) -> stored;
    start(1, this::write);
    worker.put(records("a", "bad", "c"));

    await()
        .pollInSameThread()
        .during(Duration.ofMillis(300))
        .until(() -> worker.committable() == 1);
    stored.complete(null);

    worker.awaitCommitted(3);
  }

  @Test
  void aBatchThatRunsIntoTheTimeOutIsHalvedUntilItFits() {
    start(
        1,
        batch -> {
          if (batch.size() > 2) {
            Thread.sleep(1000);
            throw new Outage("timed out", null);
          }
          return write(batch);
        });

    worker.deliver(records("a", "b", "c", "d", "e"));

    assertThat(written).containsExactly("a", "b", "c", "d", "e");
  }

  @Test
  void anOutagePausesTheConsumerAndRejectsNothing() {
    down.set(true);
    start(1, this::write);

    worker.put(records("x".repeat(5 << 20), "b"));
    assertThat(worker.paused).containsExactly(FakeWorker.PARTITION);
    assertThat(worker.committable()).isZero();
    down.set(false);

    worker.awaitCommitted(2);
    await().pollInSameThread().until(() -> worker.committable() == 2 && worker.paused.isEmpty());
    assertThat(worker.deadLetters).isEmpty();
  }

  @Test
  void theRecordsOfARevokedPartitionAreDroppedAndItsPauseIsLifted() {
    down.set(true);
    start(1, this::write);
    worker.put(records("x".repeat(5 << 20)));

    worker.task().close(worker.assignment());
    worker.task().open(worker.assignment());
    await().pollInSameThread().until(() -> worker.committable() == 1 && worker.paused.isEmpty());
    down.set(false);
    worker.deliver(records("b"));

    assertThat(written).containsExactly("b");
  }

  @Test
  void recordsOfOneKeyKeepTheirOrderAcrossConcurrencyAndRetries() {
    Random random = new Random(7);
    start(
        8,
        batch -> {
          Thread.sleep(random.nextInt(2));
          if (random.nextInt(5) == 0) {
            return Collections.nCopies(batch.size(), new Outcome.Retry(new Outage("busy", null)));
          }
          return write(batch);
        });

    worker.deliver(
        IntStream.range(0, 2000)
            .mapToObj(i -> worker.record(new byte[] {(byte) (i * i % 101)}, i))
            .toList());

    assertThat(written).hasSize(2000);
    Map<Integer, List<Integer>> byKey =
        written.stream().map(Integer.class::cast).collect(Collectors.groupingBy(i -> i * i % 101));
    assertThat(byKey.values()).allSatisfy(values -> assertThat(values).isSorted());
  }

  @Test
  void aLaterOutcomeHoldsTheOffsetBack() {
    CompletableFuture<Void> rolled = new CompletableFuture<>();
    start(
        1,
        batch -> write(batch).stream().<Outcome>map(outcome -> new Outcome.Later(rolled)).toList());
    worker.put(records("a", "b"));

    await().until(() -> written.size() == 2);
    assertThat(worker.committable()).isZero();
    rolled.complete(null);

    worker.awaitCommitted(2);
  }

  @Test
  void offsetsFollowTheOriginalTopicAndHeartbeatsAreNotWritten() {
    down.set(true);
    start(1, this::write);
    SinkRecord heartbeat = worker.record("k", "heartbeat");
    heartbeat.headers().addString(Notices.HEADER, "heartbeat");

    worker.put(
        List.of(
            heartbeat,
            worker.record("k", "a").newRecord("renamed", 5, null, "k", null, "a", null)));
    assertThat(worker.committable()).isEqualTo(1);
    down.set(false);

    worker.awaitCommitted(2);
    assertThat(written).containsExactly("a");
  }

  @Test
  void aWriterEndsThoughItsDriverSwallowsTheInterrupt() {
    CompletableFuture<Thread> writing = new CompletableFuture<>();
    start(
        1,
        batch -> {
          writing.complete(Thread.currentThread());
          assertThatThrownBy(() -> Thread.sleep(60_000)).isInstanceOf(InterruptedException.class);
          return write(batch);
        });
    worker.put(records("a"));
    Thread thread = writing.join();

    worker.close();

    await().until(() -> !thread.isAlive());
  }

  private List<Outcome> write(List<SinkRecord> batch) {
    if (down.get()) {
      throw new Outage("down", null);
    }
    if (batch.stream().anyMatch(record -> record.value().equals("bad"))) {
      throw new BatchRefused("hunter2 says no", null);
    }
    batch.forEach(record -> written.add(record.value()));
    return Collections.nCopies(batch.size(), Outcome.WRITTEN);
  }

  private List<SinkRecord> records(String... values) {
    return Stream.of(values).map(value -> worker.record(null, value)).toList();
  }

  private void start(int concurrency, Script script) {
    worker.start(
        new WritingTask() {
          @Override
          protected Sink sink(Map<String, String> config) {
            return new ScriptedSink(new Writer.Limits(5, 1 << 20, concurrency), script);
          }
        },
        Map.of());
  }

  private interface Script {
    List<Outcome> write(List<SinkRecord> batch) throws InterruptedException;
  }

  private record ScriptedSink(Limits limits, Script script) implements Sink, Writer {
    @Override
    public Patience patience() {
      return new Patience(Duration.ofSeconds(1), Duration.ofMillis(1), 0);
    }

    @Override
    public Optional<Duration> timeout() {
      return Optional.of(patience().timeout());
    }

    @Override
    public Redactor redactor() {
      return Redactor.of(List.of("hunter2"));
    }

    @Override
    public Writer open(TaskServices task) {
      return this;
    }

    @Override
    public List<Outcome> write(List<SinkRecord> batch) throws InterruptedException {
      return script.write(batch);
    }

    @Override
    public Optional<Function<SinkRecord, Placement>> placer() {
      return limits.concurrency() == 1
          ? Optional.empty()
          : Optional.of(
              record ->
                  new Placement(
                      record.key() == null ? Set.of() : Set.of(Values.text(record.key())),
                      "all",
                      limits.records(),
                      Optional.empty()));
    }

    @Override
    public List<String> probe(TaskServices task, List<String> topics, List<SinkRecord> sample) {
      return List.of();
    }

    @Override
    public void cancel() {}

    @Override
    public void close() {}
  }
}
