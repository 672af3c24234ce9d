package io.millrace.sink.task;

import io.millrace.common.task.Outage;
import io.millrace.common.task.TaskServices;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Sees one batch through: waits out outages, and halves a batch that is refused or too slow. */
final class Delivery {

  private final Writer writer;
  private final Rewinds rewinds;
  private final TaskServices task;
  private final List<Entry> entries;
  private final BiConsumer<Entry, Outcome> listener;
  // By position in the batch; null until the record has its last outcome.
  private final @Nullable Outcome[] outcomes;
  private final Set<TopicPartition> held = new HashSet<>();
  private boolean wasTooSlow;

  Delivery(
      Writer writer,
      Rewinds rewinds,
      TaskServices task,
      List<Entry> entries,
      BiConsumer<Entry, Outcome> listener) {
    this.writer = writer;
    this.rewinds = rewinds;
    this.task = task;
    this.entries = entries;
    this.listener = listener;
    this.outcomes = new Outcome[entries.size()];
  }

  /**
   * Tells the outcomes only at the end, so that a rejection cannot stop the rest of the batch.
   * Returns the records that have none, because they wait for another partition.
   */
  List<Entry> run() throws InterruptedException {
    deliver(0, entries.size());
    List<Entry> waiting = new ArrayList<>();
    for (int i = 0; i < outcomes.length; i++) {
      Outcome outcome = outcomes[i];
      if (outcome == null) {
        if (!entries.get(i).isFinished()) {
          waiting.add(entries.get(i));
        }
      } else if (!(outcome instanceof Outcome.Rejected && writer.storesOffsets())) {
        listener.accept(entries.get(i), outcome);
      }
    }
    return waiting;
  }

  private void deliver(int from, int to) throws InterruptedException {
    wasTooSlow = false;
    if (task.retries().run(() -> !wasTooSlow && timedAttempt(from, to))) {
      return;
    }
    int middle = (from + to) >>> 1;
    deliver(from, middle);
    deliver(middle, to);
  }

  private boolean timedAttempt(int from, int to) throws InterruptedException {
    long began = System.nanoTime();
    try {
      return attempt(from, to);
    } catch (Outage outage) {
      // A driver may give up a little early, to leave time for the server's answer.
      long twiceTaken = 2 * (System.nanoTime() - began);
      wasTooSlow =
          to - from > 1
              && writer.timeout().filter(limit -> limit.toNanos() < twiceTaken).isPresent();
      throw outage;
    }
  }

  /** Writes the open records of a range. False means that it was refused, and must be halved. */
  private boolean attempt(int from, int to) throws InterruptedException {
    int[] positions = new int[to - from];
    List<SinkRecord> records = new ArrayList<>(to - from);
    for (int i = from; i < to; i++) {
      SinkRecord record = entries.get(i).record();
      if (record != null && outcomes[i] == null && !held.contains(entries.get(i).partition())) {
        positions[records.size()] = i;
        records.add(record);
      }
    }
    List<Outcome> given;
    try {
      given = records.isEmpty() ? List.of() : writer.write(records);
    } catch (Rewind rewind) {
      rewinds.request(rewind);
      return attempt(from, to);
    } catch (BatchRefused refusal) {
      if (records.size() > 1) {
        return false;
      }
      Entry entry = entries.get(positions[0]);
      if (entry.waited().compareTo(refusal.grace()) < 0) {
        held.add(entry.partition());
        return true;
      }
      given = List.of(new Outcome.Rejected(task.redactor().describe(refusal)));
    }
    note(positions, records.size(), given);
    return !given.contains(Outcome.AGAIN) || attempt(from, to);
  }

  private void note(int[] positions, int count, List<Outcome> given) throws InterruptedException {
    if (given.size() != count) {
      throw new IllegalStateException(
          "The writer gave " + given.size() + " outcomes for " + count + " records");
    }
    Outage outage = null;
    List<Entry> reported = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Outcome outcome = given.get(i);
      if (outcome instanceof Outcome.Retry retry) {
        outage = retry.outage();
      } else if (!(outcome instanceof Outcome.Again)) {
        outcomes[positions[i]] = outcome;
      }
      if (outcome instanceof Outcome.Rejected && writer.storesOffsets()) {
        reported.add(entries.get(positions[i]));
        listener.accept(entries.get(positions[i]), outcome);
      }
    }
    // An offset that the target stored beyond a rejected record would hide it from a restart.
    for (Entry entry : reported) {
      entry.awaitFinished();
    }
    if (outage != null) {
      throw outage;
    }
  }
}
