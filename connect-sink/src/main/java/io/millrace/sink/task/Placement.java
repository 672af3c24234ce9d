package io.millrace.sink.task;

import java.util.Optional;
import java.util.Set;

/**
 * Which batches a record may be in.
 *
 * @param keys a record waits until every earlier one that shares a key with it has its outcome
 * @param group a batch holds records of one group
 * @param records the most records in a batch of that group
 * @param account the group's, where the target has several that may be out of reach apart
 */
public record Placement(Set<Object> keys, Object group, int records, Optional<String> account) {
  /** For a record that shares a batch with no other. */
  public static Placement alone(Set<Object> keys) {
    return new Placement(keys, "alone", 1, Optional.empty());
  }
}
