package io.millrace.source.task;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ReadingTaskTest {

  @AutoClose private final FakeWorker worker = new FakeWorker();

  @Test
  void onlyThePagesLastRecordCarriesItsPosition() throws InterruptedException {
    start(
        Map.of(),
        (from, pages) -> {
          pages.accept(page("1", "a", "b"));
          pages.accept(page("2", "c", "d"));
        });

    assertThat(worker.run())
        .extracting(record -> (Object) record.sourceOffset().get("at"))
        .containsExactly(null, "1", "1", "2");
  }

  @Test
  void aRecordMayCarryAnExactPosition() throws InterruptedException {
    Item exact = Item.of("a", 1).at(at("0.5"));
    start(
        Map.of(),
        (from, pages) ->
            pages.accept(new Page(List.of(exact, Item.of("b", 1), Item.of("c", 1)), at("1"), 0)));

    assertThat(worker.run())
        .extracting(record -> (Object) record.sourceOffset().get("at"))
        .containsExactly("0.5", "0.5", "1");
  }

  @Test
  void aRunWithoutRecordsStoresItsPositionAndEndMarker() throws InterruptedException {
    start(Map.of("run.id", "r1"), (from, pages) -> pages.accept(page("7")));

    SourceRecord heartbeat = worker.next();

    assertThat(heartbeat.topic()).isEqualTo("millrace.heartbeats");
    assertThat(worker.storedOffset())
        .contains(
            entry("version", 1L),
            entry("at", "7"),
            entry("run.id", "r1"),
            entry("run.outcome", "complete"),
            entry("run.records", 0L));
  }

  @Test
  void aRunThatWasBrokenOffDoesNotCountAsTheFreshOne() throws InterruptedException {
    worker.store(ScriptedSource.PARTITION, Map.of("version", 1L, "run.pending", "old"));
    start(Map.of("run.id", "new"), (from, pages) -> pages.accept(page("1", "a")));

    worker.run();
    assertThat(worker.storedOffset()).containsEntry("run.id", "old");
    worker.run();
    assertThat(worker.storedOffset())
        .containsEntry("run.id", "new")
        .doesNotContainKey("run.pending");
  }

  @Test
  void tellsTheReaderOnlyWhenKafkaHasTheWholePage() throws InterruptedException {
    AtomicBoolean delivered = new AtomicBoolean();
    start(
        Map.of(),
        (from, pages) ->
            pages.accept(
                new Page(page("1", "a", "b").items(), at("1"), 0, () -> delivered.set(true))));

    worker.next();
    assertThat(delivered).isFalse();
    worker.next();
    assertThat(delivered).isTrue();
  }

  @Test
  void aRecordThatConnectMayHaveLostDoesNotCountAsDelivered() {
    AtomicBoolean delivered = new AtomicBoolean();
    SourceTask task =
        start(
            // Connect takes any letter case, and the space that ends a line of a properties file.
            Map.of("errors.tolerance", "All "),
            (from, pages) ->
                pages.accept(
                    new Page(page("1", "a").items(), at("1"), 0, () -> delivered.set(true))));

    ((ReadingTask) task).commitRecord(await().until(worker::poll, Objects::nonNull), null);

    assertThat(delivered).isFalse();
  }

  @Test
  void aReaderWaitsWhileTheQueueIsFull() throws InterruptedException {
    AtomicInteger queued = new AtomicInteger();
    start(
        Map.of(),
        (from, pages) -> {
          for (int i = 0; i < 100; i++) {
            pages.accept(new Page(page("1", "a").items(), at("1"), 1 << 20));
            queued.incrementAndGet();
          }
        });

    await().during(Duration.ofMillis(300)).until(() -> queued.get() == 4);
    assertThat(worker.run()).hasSize(100);
  }

  @Test
  void pollGivesNoMoreWhileKafkaHasMuchToConfirm() throws InterruptedException {
    SourceTask task =
        start(
            Map.of(),
            (from, pages) -> {
              for (int i = 0; i < 100; i++) {
                pages.accept(new Page(page("1", "a").items(), at("1"), 32 << 20));
              }
            });
    List<SourceRecord> unconfirmed = new ArrayList<>();
    while (unconfirmed.size() < 4) {
      unconfirmed.addAll(requireNonNullElse(task.poll(), List.of()));
    }
    await().pollInSameThread().during(Duration.ofMillis(300)).until(() -> task.poll() == null);
    task.commitRecord(unconfirmed.get(0), null);
    assertThat(worker.next().key()).isEqualTo("a");
    // An exactly-once worker may never acknowledge what it has dropped.
    task.commit();
    assertThat(worker.run()).hasSize(95);
  }

  @Test
  void aFailureFollowsThePagesBeforeItAndHoldsNoSecret() throws InterruptedException {
    start(
        Map.of(),
        (from, pages) -> {
          pages.accept(page("1", "a"));
          throw new IllegalStateException("bad key hunter2");
        });

    assertThat(worker.next().key()).isEqualTo("a");
    assertThatThrownBy(worker::next).hasMessage("bad key [redacted]");
  }

  @Test
  void aReaderEndsThoughItsDriverSwallowsTheInterrupt() {
    CompletableFuture<Thread> reading = new CompletableFuture<>();
    SourceTask task =
        start(
            Map.of(),
            (from, pages) -> {
              reading.complete(Thread.currentThread());
              assertThatThrownBy(() -> Thread.sleep(60_000))
                  .isInstanceOf(InterruptedException.class);
            });
    Thread thread = reading.join();

    task.stop();

    await().until(() -> !thread.isAlive());
  }

  private static Position at(String at) {
    return Position.START.with("at", at);
  }

  private static Page page(String at, String... keys) {
    return new Page(Stream.of(keys).map(key -> Item.of(key, key)).toList(), at(at), 0);
  }

  private SourceTask start(Map<String, String> config, ScriptedSource.Script script) {
    SourceTask task = ScriptedSource.task(script);
    worker.start(task, config);
    return task;
  }
}
