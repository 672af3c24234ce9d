package io.millrace.cdc;

import static java.util.stream.Collectors.joining;

import io.millrace.common.sql.TableName;
import io.millrace.common.task.RunEnd;
import io.millrace.common.value.Fingerprint;
import io.millrace.common.value.StoredFormat;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * A connector's offset. Every change before the position is in the record that carries it, or in an
 * earlier one. The loaded tables were read whole at some time after the log began to hold their
 * changes; any other is read when the task starts.
 *
 * @param loaded a mark for each loaded table, with spaces between; names would outgrow an offset
 * @param run the end marker of the last {@code run.id}
 */
record Bookmark(Map<String, Object> position, String loaded, Map<String, Object> run) {

  private static final String LOADED = "loaded";

  static Bookmark of(Map<String, ?> offset) {
    try {
      StoredFormat.OFFSET.check("The offset", offset.get(StoredFormat.KEY));
    } catch (IllegalArgumentException e) {
      throw new ConnectException("The offset's version is malformed: " + e.getMessage(), e);
    }
    Map<String, Object> position = new HashMap<>();
    Map<String, Object> run = new HashMap<>();
    offset.forEach(
        (key, value) -> {
          if (value != null && !key.equals(StoredFormat.KEY) && !key.equals(LOADED)) {
            (key.startsWith(RunEnd.PREFIX) ? run : position).put(key, value);
          }
        });
    return new Bookmark(position, Objects.toString(offset.get(LOADED), ""), run);
  }

  Bookmark at(Map<String, Object> next) {
    return next.equals(position) ? this : new Bookmark(next, loaded, run);
  }

  List<TableName> loadedAmong(List<TableName> tables) {
    Set<String> marks = Set.copyOf(List.of(loaded.split(" ", -1)));
    return tables.stream().filter(table -> marks.contains(mark(table))).toList();
  }

  Bookmark withLoaded(Collection<TableName> tables) {
    return new Bookmark(position, tables.stream().map(Bookmark::mark).collect(joining(" ")), run);
  }

  Bookmark plus(TableName table) {
    return new Bookmark(position, (loaded + " " + mark(table)).strip(), run);
  }

  void check(boolean isPostgres) {
    if (isPostgres
        ? !(position.get(PostgresLog.LSN) instanceof Number)
        : !(position.get(Binlog.FILE) instanceof String
            && position.get(Binlog.POS) instanceof Number)) {
      throw new ConnectException(
          "The offset must hold " + (isPostgres ? "the number lsn" : "a file and the number pos"));
    }
  }

  boolean hasEnded(String runId) {
    return runId.equals(run.get(RunEnd.ID));
  }

  Bookmark ended(String runId, long records, long deleted) {
    RunEnd end =
        new RunEnd(runId, RunEnd.Outcome.COMPLETE, records, 0, deleted, 0, 0, 1, Instant.now(), "");
    return new Bookmark(position, loaded, end.fields());
  }

  Map<String, Object> offset() {
    Map<String, Object> offset = new HashMap<>(position);
    offset.putAll(run);
    offset.put(StoredFormat.KEY, StoredFormat.OFFSET.version());
    if (!loaded.isEmpty()) {
      offset.put(LOADED, loaded);
    }
    return offset;
  }

  private static String mark(TableName table) {
    return Long.toUnsignedString(Fingerprint.of(table.toString()), Character.MAX_RADIX);
  }
}
