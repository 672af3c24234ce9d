package io.millrace.sink.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.sink.task.FakeWorker;
import io.millrace.testing.Engine;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(Engine.class)
class ExactlyOnceTest extends SinkCase {
  ExactlyOnceTest(Engine server) {
    super(server);
  }

  @BeforeEach
  void startAppending() {
    database.execute("CREATE TABLE people (n int CHECK (n >= 0))");
    start("exactly.once", "true");
  }

  @Test
  void aStaleTaskRepeatsNothingThatItsSuccessorWrote() {
    String[] values =
        IntStream.range(0, 300).mapToObj(n -> "{'n':" + n + "}").toArray(String[]::new);
    try (FakeWorker stale = new FakeWorker()) {
      stale.start(new DatabaseSinkTask(), config("exactly.once", "true", "millrace.task", "1"));
      List<SinkRecord> mine = worker.records(values);
      List<SinkRecord> its = stale.records(values);
      for (int from = 0; from < 300; from += 30) {
        worker.put(mine.subList(from, from + 30));
        stale.put(its.subList(from, from + 30));
      }
      worker.awaitAllCommitted();
      stale.awaitAllCommitted();
    }

    assertThat(rows("SELECT count(*), count(DISTINCT n) FROM people")).containsExactly("300|300");
    assertThat(
            rows(
                "SELECT connector, topic, kafka_partition, next_offset, version FROM millrace_offsets"))
        .containsExactly("unnamed|people|0|300|1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-1", "'many'"})
  void aRecordThatFailedTheTaskIsNotSkippedByTheRestart(String bad) {
    String[] values = {"{'n':1}", "{'n':" + bad + "}", "{'n':3}"};
    try (FakeWorker strict = new FakeWorker()) {
      strict.withoutDeadLetterQueue();
      strict.start(new DatabaseSinkTask(), config("exactly.once", "true"));
      assertThatThrownBy(() -> strict.deliver(strict.records(values)))
          .hasMessageContaining("offset 1");
    }

    deliver(values);

    assertThat(rows("SELECT n FROM people ORDER BY n")).containsExactly("1", "3");
    assertThat(worker.deadLetters).containsOnlyKeys(1L);
  }

  @ParameterizedTest
  @ValueSource(longs = {60_000, -60_000})
  void aRecreatedTopicFailsTheTaskUntilItsOffsetsAreReset(long newerBy) {
    deliver("{'n':1}");
    List<SinkRecord> anew =
        List.of(
            new SinkRecord(
                "people",
                0,
                null,
                null,
                null,
                Map.of("n", 2),
                0,
                System.currentTimeMillis() + newerBy,
                TimestampType.CREATE_TIME));
    assertThatThrownBy(() -> worker.deliver(anew))
        .hasMessageContaining("reset the connector's offsets");

    assertThat(
            new DatabaseSinkConnector()
                .alterOffsets(
                    config("exactly.once", "true"),
                    Collections.singletonMap(FakeWorker.PARTITION, null)))
        .isTrue();
    start("exactly.once", "true");
    worker.deliver(anew);

    assertThat(rows("SELECT n FROM people ORDER BY n")).containsExactly("1", "2");
  }

  @Test
  void aResetAlsoReachesAPartitionThatNeverCommittedToKafka() {
    deliver("{'n':1}");
    assertThat(rows("SELECT next_offset FROM millrace_offsets")).containsExactly("1");

    new DatabaseSinkConnector().alterOffsets(config("exactly.once", "true"), Map.of());

    assertThat(rows("SELECT next_offset FROM millrace_offsets")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatARestoredDatabaseLacksIsReadAgain(boolean restarts) {
    List<SinkRecord> records = worker.records("{'n':0}", "{'n':1}", "{'n':2}");
    worker.put(records.subList(0, 2));
    FakeWorker.eventually().until(() -> worker.committable() == 3);
    database.execute("DELETE FROM people WHERE n = 1");
    database.execute("UPDATE millrace_offsets SET next_offset = 1");
    if (restarts) {
      start("exactly.once", "true");
    }

    worker.put(records.subList(2, 3));
    assertThat(worker.awaitSeek()).isEqualTo(1);
    worker.deliver(records.subList(1, 3));

    assertThat(rows("SELECT n FROM people ORDER BY n")).containsExactly("0", "1", "2");
  }

  @Test
  void aGapInTheTopicIsReadAgainOnlyAfterARestart() {
    deliver("{'n':0}");
    worker.deliver(worker.records("{'n':1}", "{'n':2}").subList(1, 2));
    start("exactly.once", "true");
    List<SinkRecord> behindGap = worker.records("{'n':3}", "{'n':4}").subList(1, 2);

    worker.put(behindGap);
    assertThat(worker.awaitSeek()).isEqualTo(3);
    worker.deliver(behindGap);

    assertThat(rows("SELECT n FROM people ORDER BY n")).containsExactly("0", "2", "4");
  }

  @Test
  void aBackupFromBeforeTheFirstWriteFailsTheTask() {
    deliver("{'n':0}");
    database.execute("DELETE FROM millrace_offsets");

    assertThatThrownBy(() -> deliver("{'n':1}")).hasMessageContaining("restored from a backup");
  }
}
