package io.millrace.source.task;

import io.millrace.common.value.Numbers;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The end marker of a reader's last finished run. It stays in every later offset, so that whoever
 * waits for a run cannot miss it.
 *
 * @param id the {@code run.id} under which the run began
 * @param partitions how many source partitions the connector has, each with a marker of its own
 */
public record RunEnd(String id, String outcome, long records, long partitions, Instant ended) {
  public static final String COMPLETE = "complete";

  private static final String ID = "run.id";
  private static final String OUTCOME = "run.outcome";
  private static final String RECORDS = "run.records";
  private static final String PARTITIONS = "run.partitions";
  private static final String ENDED = "run.ended";

  public static Optional<RunEnd> in(Map<String, ?> offset) {
    if (offset.get(OUTCOME) == null) {
      return Optional.empty();
    }
    Function<String, String> text = key -> String.valueOf(offset.get(key));
    return Optional.of(
        new RunEnd(
            text.apply(ID),
            text.apply(OUTCOME),
            Numbers.whole(text.apply(RECORDS)),
            Numbers.whole(text.apply(PARTITIONS)),
            Instant.parse(text.apply(ENDED))));
  }

  Map<String, Object> fields() {
    return Map.of(
        ID,
        id,
        OUTCOME,
        outcome,
        RECORDS,
        records,
        PARTITIONS,
        partitions,
        ENDED,
        ended.toString());
  }
}
