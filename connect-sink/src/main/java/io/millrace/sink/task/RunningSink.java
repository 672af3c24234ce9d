package io.millrace.sink.task;

import io.millrace.common.config.ConnectSettings;
import io.millrace.common.task.TaskServices;
import io.millrace.common.value.Notices;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** A started task: what happens on Connect's thread, between the consumer and the backlog. */
final class RunningSink {
  // Pausing costs a round through the consumer, so a short wait for room comes first.
  private static final Duration WAIT_FOR_ROOM = Duration.ofMillis(200);
  // Without this Connect would call put again only with new records, or at the next commit.
  private static final long REVISIT_MS = 50;

  private final SinkTaskContext context;
  private final TaskServices task;
  private final Writer writer;
  private final Ledger ledger;
  private final Backlog backlog;
  private final Gate gate;
  private final Rewinds rewinds = new Rewinds();
  private final DeadLetters deadLetters;
  private final WriterThreads threads;
  private boolean paused;
  private Set<TopicPartition> held = Set.of();
  private boolean uncommitted;
  private String outage = "";

  RunningSink(Sink sink, Map<String, String> config, SinkTaskContext context) {
    this.context = context;
    task = TaskServices.open(config, sink.patience(), sink.redactor());
    task.metrics().showIn(context);
    ledger = new Ledger(task.metrics());
    writer = sink.open(task);
    backlog = new Backlog(writer);
    gate = new Gate(writer);
    deadLetters =
        new DeadLetters(
            context.errantRecordReporter(), ConnectSettings.hasDeadLetterTopic(config), task);
    threads = new WriterThreads(writer, backlog, gate, rewinds, deadLetters, task);
  }

  void open(Collection<TopicPartition> assigned) {

    // Connect remembers a partition's pause across assignments.
    applyPause(assigned);
  }

  void put(Collection<SinkRecord> records) throws InterruptedException {
    List<Entry> entries = new ArrayList<>(records.size());
    for (SinkRecord record : records) {
      if (!Notices.isNotice(record)) {
        entries.add(new Entry(record));
      }
    }
    entries.forEach(ledger::add);
    backlog.add(entries);
    threads.throwIfFailed();
    rewinds.serve(context, ledger);
    deadLetters.advance();
    gate.open();
    String word = task.retries().outages().word();
    if (!word.equals(outage)) {
      outage = word;
      context.requestCommit();
    }
    boolean full = !backlog.awaitRoom(WAIT_FOR_ROOM);
    Set<TopicPartition> nowHeld = backlog.held();
    if (paused != full || !held.equals(nowHeld)) {
      paused = full;
      held = nowHeld;
      applyPause(context.assignment());
    }
    if (ledger.settle() || paused || !held.isEmpty() || !records.isEmpty()) {
      uncommitted = true;
      context.timeout(REVISIT_MS);
      if (gate.wantsCommit()) {
        context.requestCommit();
      }
    } else if (uncommitted) {
      // Caught up. Whoever watches the offsets need not wait for the commit interval.
      uncommitted = false;
      context.requestCommit();
    }
  }

  Map<TopicPartition, OffsetAndMetadata> safeOffsets(
      Map<TopicPartition, OffsetAndMetadata> consumed) {
    try {
      gate.shut();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return ledger.safe(rewinds.holdBack(consumed), outage);
  }

  void close(Collection<TopicPartition> revoked) {
    if (threads.revoke(revoked, () -> ledger.abandon(revoked))) {
      writer.cancel();
    }
  }

  void stop() throws InterruptedException {
    try (task) {
      threads.stop();
    }
  }

  private void applyPause(Collection<TopicPartition> partitions) {
    Predicate<TopicPartition> rests = partition -> paused || held.contains(partition);
    context.pause(partitions.stream().filter(rests).toArray(TopicPartition[]::new));
    context.resume(partitions.stream().filter(rests.negate()).toArray(TopicPartition[]::new));
  }
}
