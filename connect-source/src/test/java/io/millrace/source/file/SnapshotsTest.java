package io.millrace.source.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.task.RunEnd;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotsTest extends FileFixture {
  @Test
  void eachFileIsTheWholeTruthAndOnlyWhatChangedGoesOut() throws Exception {
    write("monday.csv", rows(0, 10));
    assertThat(changes()).hasSize(10);
    Path tuesday = write("tuesday.csv", rows(1, 11).replace("5,x", "5 ,y").replace(',', ';'));

    assertThat(changes()).containsExactly("5", "10", "-0");
    assertThat(end.unchanged()).isEqualTo(8);
    assertThat(changes()).isEmpty();
    Files.delete(tuesday);
    assertThat(changes()).as("the file before stays read").isEmpty();
  }

  @Test
  void aReplacementCountsEvenWithAnOlderTime() throws Exception {
    write("a.csv", rows(0, 10));
    changes();
    Files.setLastModifiedTime(write("a.csv", rows(0, 9)), FileTime.fromMillis(0));

    assertThat(changes()).containsExactly("-9");
  }

  @Test
  void filesOfOneTimeAreEachReadOnceWhateverTheirNames() throws Exception {
    FileTime second = Files.getLastModifiedTime(write("b.csv", rows(0, 10)));
    changes();

    Files.setLastModifiedTime(write("a.csv", rows(0, 11)), second);
    assertThat(changes()).containsExactly("10");
    assertThat(changes()).isEmpty();

    Files.setLastModifiedTime(write("c.csv", rows(0, 12)), second);
    assertThat(changes()).containsExactly("11");
    Files.setLastModifiedTime(write("b.csv", rows(0, 13)), second);
    assertThat(changes()).containsExactly("12");
    assertThat(changes()).isEmpty();
  }

  @Test
  void aReplacementWithTheTimeOfAnEarlierFileDoesNotBringThatBack() throws Exception {
    FileTime earlier = Files.getLastModifiedTime(write("a.csv", rows(0, 10)));
    write("b.csv", rows(0, 11));
    changes();
    Files.setLastModifiedTime(write("b.csv", rows(0, 12)), earlier);

    assertThat(changes()).containsExactly("11");
    assertThat(changes()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "id,v\n", "id,v", "id,v\n1,x\n"})
  void aFileThatIsEmptyOrMostlyGoneFailsAndDeletesNothing(String text) throws Exception {
    write("a.csv", rows(0, 10));
    changes();
    write("a.csv", text);

    assertThatThrownBy(() -> changes("after.read", "delete")).hasMessageContaining("a.csv");
    assertThat(names()).containsExactly("a.csv");
    write("a.csv", rows(0, 10));
    assertThat(changes()).noneMatch(change -> change.startsWith("-"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"9", "9,\"x", "9,", "9,x"})
  void aCutOffFileDeletesNothingAndItsRunIsIncomplete(String lastRow) throws Exception {
    write("a.csv", rows(0, 11));
    changes();
    write("a.csv", rows(0, 9) + lastRow);

    assertThat(changes("errors.topic", "bad")).noneMatch(change -> change.startsWith("-"));
    assertThat(end.outcome()).isEqualTo(RunEnd.Outcome.INCOMPLETE);
  }

  @Test
  void filesThatNeverEndTheirLastLineStillDelete() throws Exception {
    write("a.csv", rows(0, 10).strip());
    changes("after.read", "move");
    write("a.csv", rows(1, 10).strip());

    assertThat(changes("after.read", "move")).containsExactly("-0");
    assertThat(names()).hasSize(2).allMatch(name -> name.startsWith("done/"));
  }

  @Test
  void aFileThatIsReplacedHalfWayIsNotMixedWithItsSuccessor() throws Exception {
    write("a.csv", rows(0, 50_000));
    start(settings());
    worker.next();
    write("a.csv", rows(1, 50_000));

    assertThat(rest())
        .filteredOn(record -> record.value() == null)
        .extracting(SourceRecord::key)
        .containsExactly("0");
  }

  /** The keys that a run sends; that of a tombstone has a minus. */
  private List<String> changes(String... more) throws InterruptedException {
    return run(settings(more)).stream()
        .map(record -> (record.value() == null ? "-" : "") + record.key())
        .toList();
  }

  private static String[] settings(String... more) {
    return Stream.concat(
            Stream.of(
                "key.fields", "id",
                "changes.only", "true",
                "deletes.emit", "true",
                "kafka.bootstrap.servers", "127.0.0.1:1"),
            Stream.of(more))
        .toArray(String[]::new);
  }
}
