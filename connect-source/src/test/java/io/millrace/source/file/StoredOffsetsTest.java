package io.millrace.source.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.config.Settings;
import io.millrace.common.storage.Storage;
import io.millrace.common.storage.StoredFile;
import io.millrace.common.storage.backend.StorageSettings;
import io.millrace.source.task.Position;
import io.millrace.testing.Sample;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Files, read on from their stored offsets. */
class StoredOffsetsTest extends FileFixture {
  private static final String STAMP_OF_HALF = "b5b6dbe5203783bf";

  @Test
  void aFileHasTheStampThatItHad() {
    Instant modified = Instant.parse("2027-01-02T11:40:40.230494096Z");

    assertThat(
            Folder.stamp(
                new StoredFile("/inbox/half.csv", 25, modified, "25/" + modified + "/2648701")))
        .isEqualTo(STAMP_OF_HALF);
  }

  // Change detection keeps the same position with its keys, and goes on from there.
  @Test
  void onlyTheSnapshotsThatThePositionDoesNotKnowAreUnread() {
    Map<String, String> stored = new HashMap<>();
    Sample.of("v1/file-snapshots.json")
        .offsets()
        .get(0)
        .offset()
        .forEach((key, value) -> stored.put(key, value.toString()));
    List<StoredFile> files =
        List.of(object("z", "04"), object("0", "05"), object("a", "05"), object("b", "06"));
    Snapshots snapshots = new Snapshots(null, null, null);

    snapshots.begin(new Position(stored));

    assertThat(snapshots.unread(files, null))
        .map(StoredFile::baseName)
        .containsExactly("0.csv", "b.csv");
  }

  @Test
  void aFileThatIsDoneIsLeftAndAnotherGoesOnBehindItsRow() throws Exception {
    here().restore(worker);

    assertThat(column(run(), "id")).containsExactly("12", "13");
  }

  @Test
  void aFilesOffsetOfALaterReleaseIsRefused() throws IOException {
    here().ofLaterRelease().offsets().stream()
        .filter(stored -> Progress.isPartition(stored.partition()))
        .forEach(stored -> worker.store(stored.partition(), stored.offset()));

    assertThatThrownBy(this::run).hasMessageContaining("The offset has format 99");
  }

  // A stamp also stands for the file's inode, which a test cannot choose.
  private Sample here() throws IOException {
    write("done.csv", rows(0, 2));
    write("half.csv", rows(10, 14));
    return Sample.of("v1/file.json")
        .with("/inbox", folder.toString())
        .with("283ff077c429c13d", Folder.stamp(found("done.csv")))
        .with(STAMP_OF_HALF, Folder.stamp(found("half.csv")));
  }

  private static StoredFile object(String name, String second) {
    return new StoredFile(
        "s3://inbox/" + name + ".csv",
        25,
        Instant.parse("2027-01-02T18:25:" + second + "Z"),
        "\"9a0364b9e99bb480dd25e1f0284c8555\"");
  }

  private StoredFile found(String name) {
    try (Storage storage =
        new StorageSettings(new Settings(FileSource.define(), config()), config())
            .open(Duration.ofSeconds(30))) {
      return storage.find(folder.resolve(name).toString()).orElseThrow();
    }
  }
}
