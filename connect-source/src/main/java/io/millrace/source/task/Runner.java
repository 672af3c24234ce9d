package io.millrace.source.task;

import io.millrace.common.task.RunEnd;
import io.millrace.common.task.TaskServices;
import io.millrace.source.keys.HeapShare;
import io.millrace.source.keys.KeyMemory;
import io.millrace.source.keys.Shelf;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one reader again and again, and gives each record an offset that is safe. */
final class Runner implements Runnable, Reader.Pages {
  private static final Logger LOG = LoggerFactory.getLogger(Runner.class);

  private final Reader reader;
  private final Source source;
  private final Polling polling;
  private final Outbox outbox;
  private final Room.Share share;
  private final Heartbeats heartbeats;
  private final Parts parts;
  private final TaskServices task;
  private final RecordMaker maker;
  private final Optional<ChangeDetection> changes;
  private final Optional<Shelf> shelf;
  private final Freshness freshness;
  private final HeapShare heap = new HeapShare();
  private @Nullable Detector detector;
  private Checkpoint checkpoint;
  private Catchup catchup;
  private RunReport report;

  Runner(
      Reader reader,
      Checkpoint stored,
      Source source,
      Outbox outbox,
      Room.Share share,
      OffsetStorageReader offsets,
      Optional<Shelf> shelf,
      TaskServices task) {
    this.reader = reader;
    this.changes = source.changeDetection(reader.partition());
    this.shelf = shelf;
    this.checkpoint = changes.isPresent() ? stored : stored.compared(false);
    this.catchup = new Catchup(stored);
    this.source = source;
    this.polling = source.polling();
    this.outbox = outbox;
    this.share = share;
    this.task = task;
    this.report = new RunReport(task.redactor());
    this.maker = new RecordMaker(reader, polling, task);
    this.heartbeats = new Heartbeats(reader, polling, maker, outbox, offsets, task);
    this.parts = new Parts(this, maker, outbox, offsets);
    this.freshness = new Freshness(reader, stored.position());
    task.metrics().watch(freshness::moment);
  }

  @Override
  public void run() {
    try {
      heartbeats.awaitFirstRun(checkpoint);
      // A run that was broken off is finished under its old id: its first part is not fresh.
      checkpoint = checkpoint.begin(checkpoint.pendingRun().orElse(polling.runId()));
      share.beginRun();
      while (true) {
        Instant begun = Instant.now();
        read();
        if (report.hasCaughtUp()) {
          freshness.caughtUp(begun);
          task.metrics().succeeded();
        }
        nextRun();
      }
    } catch (InterruptedException e) {
      LOG.debug("{}: stopped reading {}", task.id(), reader.partition());
    } catch (RuntimeException | Error e) {
      outbox.fail(task.redactor().failure(e));
    } finally {
      detector = null;
      heap.release();
      share.endRun();
    }
  }

  @Override
  public void accept(Page page) throws InterruptedException {
    send(catchup.rest(page));
  }

  Receipt send(Page page) throws InterruptedException {
    boolean tallies = polling.limit() > 0 && changes.isEmpty();
    List<Item> items = page.items();
    Receipt receipt = new Receipt(items.size(), page.whenDelivered());
    List<TrackedRecord> ready = new ArrayList<>(items.size());
    Map<String, Object> offset = checkpoint.offset();
    for (int i = 0; i < items.size(); i++) {
      if (isFullWith(0)) {
        outbox.put(ready, page.bytes());
        ready = new ArrayList<>();
        cut();
      }
      Item item = items.get(i);
      // Connect may commit half a page, so only its last record carries the page's position.
      Position reached = i == items.size() - 1 ? page.position() : item.position();
      Checkpoint next =
          tallies && item.bookmark() == null
              ? checkpoint.withAhead(checkpoint.ahead().plus(item))
              : checkpoint;
      next = reached == null ? next : next.at(reached);
      offset = reached == null && !tallies ? offset : next.offset();
      try {
        TrackedRecord record = maker.record(item, offset, receipt);
        report.count(record);
        ready.add(record);
      } catch (ConnectException e) {
        // The checkpoint already counts on those before it.
        outbox.put(ready, page.bytes());
        throw e;
      }
      checkpoint = next;
    }
    checkpoint = checkpoint.at(page.position());
    outbox.put(ready, page.bytes());
    freshness.reached(page.position());
    if (items.isEmpty()) {
      page.whenDelivered().run();
    } else {
      task.metrics().succeeded();
    }
    return receipt;
  }

  /** Whether so many more records bring the run to its limit. */
  boolean isFullWith(int more) {
    return polling.limit() > 0 && report.towardsLimit() + more == polling.limit();
  }

  /** Ends the run at its limit, and returns in the next. */
  void cut() throws InterruptedException {
    report.note(RunEnd.Outcome.LIMITED, "");
    nextRun();
  }

  void countUnchanged() {
    report.countUnchanged();
  }

  @Override
  public Parts parts() {
    return parts;
  }

  @Override
  public void gap(String what) throws InterruptedException {
    if (!polling.reportsGaps()) {
      throw new ConnectException(what + "; " + Polling.ON_GAP + "=report would go on without them");
    }
    shortfall(what);
  }

  @Override
  public void shortfall(String what) throws InterruptedException {
    LOG.warn("{}: a gap in {}: {}", task.id(), reader.partition(), task.redactor().redact(what));
    report.note(RunEnd.Outcome.GAP, what);
    if (polling.errorsTopic().isPresent()) {
      outbox.put(
          List.of(
              maker.error(
                  Item.of(null, null), what, checkpoint.offset(), new Receipt(1, () -> {}))),
          0);
    }
  }

  @Override
  public void unsettled(String what) {
    LOG.warn("{}: {}: {}", task.id(), reader.partition(), task.redactor().redact(what));
    report.note(RunEnd.Outcome.INCOMPLETE, what);
  }

  private void read() throws InterruptedException {
    Checkpoint safe = checkpoint;
    try {
      if (changes.isPresent()) {
        compare(changes.get());
        return;
      }
      catchup = new Catchup(safe);
      reader.read(safe.position(), this);
      catchup.end();
      checkpoint = checkpoint.withAhead(Tally.NONE);
    } catch (Rewind e) {
      report.willRepeat(safe.ahead().count());
      checkpoint = safe.withAhead(Tally.NONE);
      read();
    } catch (RuntimeException e) {
      if (!source.isolatesFailures() || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      LOG.error(
          "{}: {} failed, and is tried again at its next run: {}",
          task.id(),
          reader.partition(),
          task.redactor().describe(e));
      report.note(RunEnd.Outcome.FAILED, task.redactor().describe(e));
    }
  }

  private void compare(ChangeDetection settings) throws InterruptedException {
    Detector working =
        detector != null
            ? detector
            : new Detector(
                settings,
                new KeyMemory(
                    shelf.orElseThrow(), ChangeDetection.prefix(reader.partition()), heap),
                reader.destination().topic(),
                this,
                checkpoint.compared());
    checkpoint = checkpoint.compared(true);
    // After a failure, only what was saved can be believed.
    detector = null;
    working.read(reader);
    detector = working;
  }

  /** Ends this run, waits until the next is due, and begins that. */
  private void nextRun() throws InterruptedException {
    share.endRun();
    parts.awaitDelivery();
    RunEnd end = report.end(checkpoint.pendingRun().orElseThrow(), source.partitions().size());
    checkpoint = checkpoint.end(end);
    heartbeats.awaitNextRun(end, checkpoint);
    checkpoint = checkpoint.begin(polling.runId());
    share.beginRun();
    report = new RunReport(task.redactor());
  }

  void await(Receipt receipt) throws InterruptedException {
    heartbeats.await(receipt);
  }
}
