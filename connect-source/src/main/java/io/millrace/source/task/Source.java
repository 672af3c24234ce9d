package io.millrace.source.task;

import io.millrace.common.secret.Redactor;
import io.millrace.common.task.TaskServices;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One connector's checked settings. Making one connects to nothing. */
public interface Source {
  /** A task has this setting in place of what {@link #discover} could not find out in an outage. */
  String UNDISCOVERED = "millrace.undiscovered";

  Polling polling();

  Redactor redactor();

  /** The source partitions of all tasks together; each has one reader. */
  List<Map<String, String>> partitions();

  /**
   * Connects, where the partitions cannot be told from the settings, and returns more settings from
   * which they can. It may throw an {@link io.millrace.common.task.Outage}.
   */
  default Map<String, String> discover() {
    return Map.of();
  }

  /** How often {@link #discover} is asked again. A new answer gives the tasks new settings. */
  default Optional<Duration> rediscoverEvery() {
    return Optional.empty();
  }

  /**
   * The readers that fall to one task. If there may be several, each takes room for what it holds.
   */
  List<Reader> open(TaskServices task, Room room);

  /**
   * Throws {@link IllegalArgumentException} for a position that this partition's reader refuses.
   */
  void checkPosition(Map<String, String> partition, Position position);

  /** Whether a partition is one of the readers' {@link Parts}. */
  default boolean hasPart(Map<String, ?> partition) {
    return false;
  }

  /** Why records cannot be delivered exactly once; empty where each has an exact position. */
  Optional<String> whyNotExactlyOnce();

  /** Present where this partition's reader ends snapshots, and the user wants them compared. */
  default Optional<ChangeDetection> changeDetection(Map<String, String> partition) {
    return Optional.empty();
  }

  /** Whether a reader that fails leaves the others running, and is tried again at its next run. */
  default boolean isolatesFailures() {
    return false;
  }
}
