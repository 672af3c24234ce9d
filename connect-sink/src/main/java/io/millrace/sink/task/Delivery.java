package io.millrace.sink.task;

import io.millrace.common.task.Outage;
import io.millrace.common.task.TaskServices;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Sees one batch through: waits out outages, and halves a refused batch to find the bad record. */
final class Delivery {
  private final Writer writer;
  private final TaskServices task;
  private final List<Entry> entries;
  // By position in the batch; null until the record has its last outcome.
  private final @Nullable Outcome[] outcomes;

  Delivery(Writer writer, TaskServices task, List<Entry> entries) {
    this.writer = writer;
    this.task = task;
    this.entries = entries;
    this.outcomes = new Outcome[entries.size()];
  }

  /** Tells the outcomes only at the end, so that a rejection cannot stop the rest of the batch. */
  void run(BiConsumer<Entry, Outcome> listener) throws InterruptedException {
    deliver(0, entries.size());
    for (int i = 0; i < outcomes.length; i++) {
      Outcome outcome = outcomes[i];
      if (outcome != null) {
        listener.accept(entries.get(i), outcome);
      }
    }
  }

  private void deliver(int from, int to) throws InterruptedException {
    if (task.retries().run(() -> attempt(from, to))) {
      return;
    }
    int middle = (from + to) >>> 1;
    deliver(from, middle);
    deliver(middle, to);
  }

  /** Writes the open records of a range. False means that it was refused, and must be halved. */
  private boolean attempt(int from, int to) throws InterruptedException {
    int[] positions = new int[to - from];
    List<SinkRecord> records = new ArrayList<>(to - from);
    for (int i = from; i < to; i++) {
      SinkRecord record = entries.get(i).record();
      if (record != null && outcomes[i] == null) {
        positions[records.size()] = i;
        records.add(record);
      }
    }
    try {
      note(positions, records.size(), records.isEmpty() ? List.of() : writer.write(records));
    } catch (BatchRefused refusal) {
      if (records.size() > 1) {
        return false;
      }
      outcomes[positions[0]] = new Outcome.Rejected(task.redactor().describe(refusal));
    }
    return true;
  }

  private void note(int[] positions, int count, List<Outcome> given) {
    if (given.size() != count) {
      throw new IllegalStateException(
          "The writer gave " + given.size() + " outcomes for " + count + " records");
    }
    Outage outage = null;
    for (int i = 0; i < count; i++) {
      if (given.get(i) instanceof Outcome.Retry retry) {
        outage = retry.outage();
      } else {
        outcomes[positions[i]] = given.get(i);
      }
    }
    if (outage != null) {
      throw outage;
    }
  }
}
