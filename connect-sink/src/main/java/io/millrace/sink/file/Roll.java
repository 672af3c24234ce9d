package io.millrace.sink.file;

import io.millrace.sink.file.format.Draft;
import io.millrace.sink.task.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * The files that hold one stretch of a partition. They are finished together, since one offset must
 * tell which records they have.
 */
final class Roll implements AutoCloseable {
  private final FileSink sink;
  private final Journal journal;
  private final Map<String, OpenFile> files = new LinkedHashMap<>();
  private final CompletableFuture<Boolean> published = new CompletableFuture<>();
  private final Outcome outcome = new Outcome.Later(published);
  private final long startNanos = System.nanoTime();
  private Mark mark;
  private boolean isFull;

  private static final class OpenFile {
    private final JournalEntry.Staged staged;
    private final Draft draft;
    private long records;
    private boolean isStaged;

    OpenFile(JournalEntry.Staged staged, Draft draft) {
      this.staged = staged;
      this.draft = draft;
    }
  }

  Roll(FileSink sink, Journal journal, Mark start) {
    this.journal = journal;
    this.sink = sink;
    this.mark = start;
  }

  /**
   * Puts a record in its file.
   *
   * @throws IllegalArgumentException if it has no name or does not fit the format
   */
  Outcome add(SinkRecord record, Object value) throws IOException {
    String group = sink.names().group(record, value);
    OpenFile file = files.get(group);
    if (file == null) {
      String name = sink.names().name(record, value);
      file =
          new OpenFile(
              new JournalEntry.Staged(
                  UUID.randomUUID().toString(), name, record.originalKafkaOffset()),
              sink.format().newDraft());
    }
    file.draft.add(value);
    if (file.records++ == 0) {
      files.put(group, file);
    }
    mark = mark.after(record, value);
    isFull = sink.rolling().isFull(file.records, file.draft.bytes());
    return outcome;
  }

  Journal journal() {
    return journal;
  }

  Mark mark() {
    return mark;
  }

  int fileCount() {
    return files.size();
  }

  boolean isFull() {
    return isFull;
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  /** False if another task has taken the partition over. May be called again after an outage. */
  boolean publish() {
    if (journal.shutOutAt().isPresent()) {
      return false;
    }
    for (OpenFile file : files.values()) {
      if (!file.isStaged) {
        journal.stage(file.staged, out -> sink.format().write(file.draft, out));
        file.isStaged = true;
      }
    }
    return journal.commit(mark, files.values().stream().map(file -> file.staged).toList())
        && published.complete(true);
  }

  @Override
  public void close() {
    files.values().forEach(file -> file.draft.close());
  }
}
