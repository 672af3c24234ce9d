package io.millrace.sink.file;

import io.millrace.common.value.Values;
import io.millrace.sink.task.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** The unpublished files of one partition, for the writer's thread alone. */
final class PartitionFiles implements AutoCloseable {
  private static final Outcome TOMBSTONE =
      new Outcome.Skipped("it is a tombstone, and a file has no way to delete");
  private static final Outcome IN_A_FILE =
      new Outcome.Skipped(
          "a file has it already; to write records again, or if the topic was made anew, reset the offsets through Connect");

  private final FileSink sink;
  private final Journal journal;
  private final List<Roll> finished = new ArrayList<>();
  private long end;
  private Mark start;
  private @Nullable Roll open;
  private long lastBatchNanos = System.nanoTime();

  PartitionFiles(FileSink sink, TopicPartition partition, Journal journal) {
    this.sink = sink;
    this.journal = journal;
    end = sink.rolling().end(partition);
    start = journal.found();
  }

  Outcome add(SinkRecord record) throws IOException {
    Outcome outcome = outcome(record);
    boolean isAtEnd = record.originalKafkaOffset() + 1 >= end;
    end = isAtEnd ? Long.MAX_VALUE : end;
    if (isAtEnd || (open != null && open.isFull())) {
      finish();
    }
    return outcome;
  }

  void noteBatch() {
    lastBatchNanos = System.nanoTime();
  }

  int openFiles() {
    return open == null ? 0 : open.fileCount();
  }

  /** Lets the open files take no more records. */
  void finish() {
    if (open != null && open.fileCount() > 0) {
      finished.add(open);
      start = open.mark();
    }
    open = null;
  }

  Journal journal() {
    return journal;
  }

  /** Hands over the files that are full or whose time has come. */
  List<Roll> takeFinished() {
    if (open != null
        && sink.rolling().isDue(open.age(), Duration.ofNanos(System.nanoTime() - lastBatchNanos))) {
      finish();
    }
    List<Roll> rolls = List.copyOf(finished);
    finished.clear();
    return rolls;
  }

  @Override
  public void close() {
    finish();
    finished.forEach(Roll::close);
  }

  private Mark mark() {
    return open == null ? start : open.mark();
  }

  private Outcome outcome(SinkRecord record) throws IOException {
    Object value = Values.plain(record.valueSchema(), record.value());
    if (mark().isOfAnotherTopic(record, value)) {
      finish();
      start = Mark.START;
    }
    if (value == null) {
      return TOMBSTONE;
    }
    if (mark().covers(record)) {
      return IN_A_FILE;
    }
    if (open == null) {
      open = new Roll(sink, journal, start);
    }
    try {
      return open.add(record, value);
    } catch (IllegalArgumentException e) {
      return new Outcome.Rejected(String.valueOf(e.getMessage()));
    }
  }
}
