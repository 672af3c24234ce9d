package io.millrace.source.task;

import io.millrace.common.task.TaskServices;
import io.millrace.common.value.Notices;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.source.SourceRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one reader again and again, and turns its pages into records with offsets. */
final class Runner implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Runner.class);
  private static final Duration PATIENCE_WITH_KAFKA = Duration.ofSeconds(30);

  private final Reader reader;
  private final Source source;
  private final Outbox outbox;
  private final TaskServices task;
  private final Map<String, String> partition;
  private Checkpoint checkpoint;
  private long recordsInRun;

  Runner(Reader reader, Checkpoint stored, Source source, Outbox outbox, TaskServices task) {
    this.reader = reader;
    this.partition = partition(reader);
    this.checkpoint = stored;
    this.source = source;
    this.outbox = outbox;
    this.task = task;
  }

  /**
   * Connect finds an offset by the JSON of its partition, and its REST API writes that from a plain
   * HashMap. With the keys in any other order, it would show and reset nothing.
   */
  static Map<String, String> partition(Reader reader) {
    Map<String, String> partition = new HashMap<>();
    reader.partition().forEach(partition::put);
    return partition;
  }

  @Override
  public void run() {
    Polling polling = source.polling();
    try {
      while (true) {
        // A run that was broken off is finished under its old id: its first part is not fresh.
        String runId = checkpoint.pendingRun().orElse(polling.runId());
        runOnce(runId);
        if (runId.equals(polling.runId())) {
          Thread.sleep(polling.interval().toMillis());
        }
      }
    } catch (InterruptedException e) {
      LOG.debug("{}: stopped reading {}", task.id(), partition);
    } catch (RuntimeException | Error e) {
      outbox.fail(task.redactor().failure(e));
    }
  }

  private void runOnce(String runId) throws InterruptedException {
    checkpoint = checkpoint.begin(runId);
    recordsInRun = 0;
    reader.read(checkpoint.position(), this::send);
    RunEnd end =
        new RunEnd(runId, RunEnd.COMPLETE, recordsInRun, source.readerCount(), Instant.now());
    checkpoint = checkpoint.end(end);
    sendHeartbeat(end);
  }

  private void send(Page page) throws InterruptedException {
    List<Item> items = page.items();
    Receipt receipt = new Receipt(items.size(), page.whenDelivered());
    List<SourceRecord> records = new ArrayList<>(items.size());
    // Connect may commit half a page, so only its last record carries the page's position.
    Map<String, Object> offset = checkpoint.offset();
    for (Item item : items) {
      Position reached = records.size() == items.size() - 1 ? page.position() : item.position();
      if (reached != null) {
        offset = checkpoint.at(reached).offset();
      }
      records.add(new TrackedRecord(partition, offset, reader.topic(), item, null, receipt));
    }
    checkpoint = checkpoint.at(page.position());
    recordsInRun += items.size();
    if (items.isEmpty()) {
      page.whenDelivered().run();
    } else {
      outbox.put(records, page.bytes());
    }
  }

  // An offset is stored only with a record, and a run may have had none.
  private void sendHeartbeat(RunEnd end) throws InterruptedException {
    String topic = source.polling().heartbeatTopic();
    Map<String, Object> value = new TreeMap<>(end.fields());
    value.put("partition", partition);
    Receipt receipt = new Receipt(1, () -> {});
    outbox.put(
        List.of(
            new TrackedRecord(
                partition,
                checkpoint.offset(),
                topic,
                Item.of(task.id().connector(), value),
                Notices.heartbeat(),
                receipt)),
        0);
    if (!receipt.awaitSettled(PATIENCE_WITH_KAFKA)) {
      // Connect's producer waits for a missing topic without end, and tells the task nothing.
      LOG.warn(
          "{}: Kafka has not yet taken the end of a run. Unless the task is paused, check that the topics {} and {} (heartbeat.topic) exist, or set topic.creation.default.*",
          task.id(),
          reader.topic(),
          topic);
      receipt.awaitSettled(Duration.ofMillis(Long.MAX_VALUE));
    }
  }
}
