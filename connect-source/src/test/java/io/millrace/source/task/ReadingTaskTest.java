package io.millrace.source.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import io.millrace.common.config.Settings;
import io.millrace.common.secret.Redactor;
import io.millrace.common.sql.Destination;
import io.millrace.common.task.TaskServices;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ReadingTaskTest {
  private static final Map<String, String> PARTITION = Map.of("name", "numbers");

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
    worker.store(PARTITION, Map.of("version", 1L, "run.pending", "old"));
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
            Map.of("errors.tolerance", "all"),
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
  void refusesAnOffsetOfALaterFormat() {
    worker.store(PARTITION, Map.of("version", 2L));

    assertThatThrownBy(() -> start(Map.of(), (from, pages) -> {})).hasMessageContaining("format 2");
  }

  private static Position at(String at) {
    return Position.START.with("at", at);
  }

  private static Page page(String at, String... keys) {
    return new Page(Stream.of(keys).map(key -> Item.of(key, key)).toList(), at(at), 0);
  }

  private SourceTask start(Map<String, String> config, Script script) {
    SourceTask task =
        new ReadingTask() {
          @Override
          protected Source source(Map<String, String> given) {
            return new ScriptedSource(
                Polling.of(new Settings(Polling.define(new ConfigDef()), given)), script);
          }
        };
    worker.start(task, config);
    return task;
  }

  private interface Script {
    void read(Position from, Reader.Pages pages) throws InterruptedException;
  }

  private record ScriptedSource(Polling polling, Script script) implements Source, Reader {
    @Override
    public Redactor redactor() {
      return Redactor.of(List.of("hunter2"));
    }

    @Override
    public List<Map<String, String>> partitions() {
      return List.of(PARTITION);
    }

    @Override
    public void checkPosition(Map<String, String> partition, Position position) {}

    @Override
    public Optional<String> whyNotExactlyOnce() {
      return Optional.empty();
    }

    @Override
    public List<Reader> open(TaskServices task) {
      return List.of(this);
    }

    @Override
    public Map<String, String> partition() {
      return PARTITION;
    }

    @Override
    public Destination destination() {
      return new Destination("numbers", Map.of(), Optional.empty());
    }

    @Override
    public void read(Position from, Pages pages) throws InterruptedException {
      script.read(from, pages);
    }

    @Override
    public void close() {}
  }
}
