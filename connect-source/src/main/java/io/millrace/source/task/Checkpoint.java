package io.millrace.source.task;

import io.millrace.common.value.Numbers;
import io.millrace.common.value.Values;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * A Connect offset: the reader's position, and the state of its runs.
 *
 * <p>Every offset that rides on a record is safe to resume from: all that lies before its position
 * is in that record or in an earlier one. It does not promise that nothing behind it was sent.
 *
 * @param pendingRun the id of the run that has begun and not ended, if there is one
 */
record Checkpoint(Position position, Optional<String> pendingRun, Optional<RunEnd> lastRun) {
  private static final long FORMAT = 1;
  private static final String VERSION = "version";
  private static final String RUN_PREFIX = "run.";
  private static final String PENDING = RUN_PREFIX + "pending";

  static Checkpoint of(@Nullable Map<String, ?> offset) {
    if (offset == null) {
      return new Checkpoint(Position.START, Optional.empty(), Optional.empty());
    }
    Object version = offset.get(VERSION);
    if (version != null && Numbers.whole(version) > FORMAT) {
      throw new ConnectException(
          "The stored offset has format "
              + version
              + ", and this release reads "
              + FORMAT
              + "; upgrade Millrace");
    }
    Map<String, String> position = new HashMap<>();
    offset.forEach(
        (key, value) -> {
          if (value != null && !key.equals(VERSION) && !key.startsWith(RUN_PREFIX)) {
            position.put(key, Values.text(value));
          }
        });
    return new Checkpoint(
        new Position(position),
        Optional.ofNullable(offset.get(PENDING)).map(String::valueOf),
        RunEnd.in(offset));
  }

  Checkpoint at(Position next) {
    return new Checkpoint(next, pendingRun, lastRun);
  }

  Checkpoint begin(String runId) {
    return new Checkpoint(position, Optional.of(runId), lastRun);
  }

  Checkpoint end(RunEnd end) {
    return new Checkpoint(position, Optional.empty(), Optional.of(end));
  }

  Map<String, Object> offset() {
    Map<String, Object> offset = new TreeMap<>(position.values());
    offset.put(VERSION, FORMAT);
    pendingRun.ifPresent(id -> offset.put(PENDING, id));
    lastRun.ifPresent(end -> offset.putAll(end.fields()));
    return offset;
  }
}
