package io.millrace.sink.change;

import io.millrace.sink.task.Outcome;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** The changes that a batch asks for, and each record's outcome so far. */
public final class Changes {
  public static final String DELETE_ENABLED = "delete.enabled";

  private static final Outcome DELETE =
      new Outcome.Skipped(
          "it is a tombstone or a delete event, and " + DELETE_ENABLED + " is not set");
  private static final Outcome MESSAGE =
      new Outcome.Skipped("it is a message, not a change of a row");

  private final Outcome[] outcomes;
  private final @Nullable Change[] changes;

  /** {@code deletes} tells whether the deletes of a topic are applied. */
  public Changes(List<SinkRecord> batch, Predicate<String> deletes) {
    outcomes = new Outcome[batch.size()];
    changes = new Change[batch.size()];
    Arrays.fill(outcomes, Outcome.WRITTEN);
    for (int i = 0; i < changes.length; i++) {
      try {
        Change change = Change.of(batch.get(i));
        if (change == null) {
          outcomes[i] = MESSAGE;
        } else if (change.isDelete() && !deletes.test(change.record().topic())) {
          outcomes[i] = DELETE;
        } else {
          changes[i] = change;
        }
      } catch (IllegalArgumentException | DataException e) {
        reject(i, e);
      }
    }
  }

  /** Visits each change that is still to be written. One that the visitor throws on is rejected. */
  public void forEach(ObjIntConsumer<Change> visitor) {
    for (int i = 0; i < changes.length; i++) {
      Change change = changes[i];
      try {
        if (change != null) {
          visitor.accept(change, i);
        }
      } catch (IllegalArgumentException | DataException e) {
        reject(i, e);
      }
    }
  }

  /** Gives a record an outcome other than being written. */
  public void settle(int position, Outcome outcome) {
    outcomes[position] = outcome;
    changes[position] = null;
  }

  public List<Outcome> outcomes() {
    return Arrays.asList(outcomes);
  }

  private void reject(int position, RuntimeException problem) {
    settle(position, new Outcome.Rejected(String.valueOf(problem.getMessage())));
  }
}
