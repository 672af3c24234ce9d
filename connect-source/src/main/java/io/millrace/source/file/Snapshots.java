package io.millrace.source.file;

import io.millrace.common.format.Ending;
import io.millrace.common.storage.FileChanged;
import io.millrace.common.storage.StoredFile;
import io.millrace.common.value.Fingerprint;
import io.millrace.source.task.Page;
import io.millrace.source.task.Position;
import io.millrace.source.task.Reader;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For change detection: each file is the whole truth, and a newer one follows an older. The
 * position is the file that was read last, and those of the same time that need no reading. On S3 a
 * time has only seconds.
 */
final class Snapshots implements Intake {
  private static final Logger LOG = LoggerFactory.getLogger(Snapshots.class);
  private static final String FILE = "file";
  private static final String STAMP = "stamp";
  private static final String MODIFIED = "modified";
  private static final String SUPERSEDED = "superseded";
  private static final String TIES = "ties";
  private static final String ENDING = "ending";
  private static final String TAIL = "tail";

  private final Pager pager;
  private final Folder folder;
  private final AfterRead afterRead;
  private final Set<StoredFile> done = new HashSet<>();
  private Position last = Position.START;

  Snapshots(Pager pager, Folder folder, AfterRead afterRead) {
    this.pager = pager;
    this.folder = folder;
    this.afterRead = afterRead;
  }

  @Override
  public void begin(Position from) {
    last = from;
  }

  @Override
  public List<StoredFile> unread(List<StoredFile> files, Reader.Pages pages) {
    List<StoredFile> unread = due(files);
    done.clear();
    done.addAll(files);
    unread.forEach(done::remove);
    return unread;
  }

  @Override
  public boolean read(StoredFile file, Reader.Pages pages) throws InterruptedException {
    Tail tail = new Tail(last.get(TAIL, Long::valueOf));
    Pager.Result result;
    try {
      result =
          pager.read(
              file,
              0,
              records -> null,
              (items, bytes) -> {
                tail.see(items);
                pages.accept(new Page(items, last, bytes));
              });
    } catch (FileChanged e) {
      // What was seen of it must not count towards the next snapshot.
      throw new Reader.Pages.Rewind();
    }
    boolean lostLineEnd = result.ending() == Ending.OPEN && lastEnding() != Ending.OPEN;
    if (result.records() > 0 && (result.ending() == Ending.CUT || lostLineEnd)) {
      pages.passedOver(
          file.name()
              + (lostLineEnd
                  ? " may be cut off: unlike the file before it, it has no line end behind its last row"
                  : " is cut off"));
    }
    done.add(file);
    Position reached =
        new Position(
                Map.of(
                    FILE,
                    file.name(),
                    STAMP,
                    Folder.stamp(file),
                    MODIFIED,
                    file.modified().toString(),
                    SUPERSEDED,
                    time(hasLastName(file) ? SUPERSEDED : MODIFIED).toString(),
                    TIES,
                    marksAt(file.modified()),
                    ENDING,
                    result.ending().name()))
            .with(TAIL, tail.stored());
    pages.accept(new Page(List.of(), reached, 0));
    try {
      pages.endSnapshot();
    } catch (ConnectException e) {
      throw new ConnectException(file.name() + ": " + e.getMessage(), e.getCause());
    }
    if (tail.isLost() && result.ending() == Ending.CLOSED && pager.formats().isBareLines(file)) {
      LOG.warn(
          "{} lacks the last row of the file before it, and may be cut off at a line end. With deletes.emit its missing keys are deleted, up to deletes.max; a .gz file would show a cut",
          file.name());
    }
    last = reached;
    if (afterRead.actsOn(result.ending())) {
      afterRead.apply(file, folder);
    }
    return true;
  }

  /** Tells a file from the others of its time, also from one with the same content. */
  private static String mark(StoredFile file) {
    return Fingerprint.hex(file.name() + "/" + file.version());
  }

  private List<StoredFile> due(List<StoredFile> files) {
    Instant time = time(MODIFIED);
    Set<String> ties = Set.copyOf(List.of(last.get(TIES).orElse("").split(",", -1)));
    List<StoredFile> newer =
        files.stream()
            .filter(
                file ->
                    file.modified().equals(time)
                        ? !ties.contains(mark(file))
                        : file.modified().isAfter(time))
            .toList();
    if (!newer.isEmpty() || files.isEmpty()) {
      return newer;
    }
    StoredFile newest = files.get(files.size() - 1);
    boolean isUnread;
    if (hasLastName(newest)) {
      // A task may have stopped between reading it and putting it away.
      isUnread =
          !last.get(STAMP).equals(Optional.of(Folder.stamp(newest)))
              || afterRead.actsOn(lastEnding());
    } else {
      // What took the last file's place may have kept an older time. The file before that stays
      // read.
      isUnread = newest.modified().isAfter(time(SUPERSEDED));
    }
    return isUnread ? List.of(newest) : List.of();
  }

  private String marksAt(Instant time) {
    return done.stream()
        .filter(file -> file.modified().equals(time))
        .map(Snapshots::mark)
        .sorted()
        .collect(Collectors.joining(","));
  }

  private Instant time(String key) {
    return last.get(key, Instant::parse).orElse(Instant.MIN);
  }

  private boolean hasLastName(StoredFile file) {
    return last.get(FILE).equals(Optional.of(file.name()));
  }

  private Ending lastEnding() {
    return last.get(ENDING, Ending::valueOf).orElse(Ending.OPEN);
  }
}
