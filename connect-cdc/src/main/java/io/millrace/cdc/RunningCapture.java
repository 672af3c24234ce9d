package io.millrace.cdc;

import io.millrace.common.sql.Session;
import io.millrace.common.task.Interrupts;
import io.millrace.common.task.Outage;
import io.millrace.common.task.TaskMetrics;
import io.millrace.common.task.TaskServices;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A started task: the thread that reads the database, and starts again after each outage. */
final class RunningCapture implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RunningCapture.class);
  private static final long STOP_WAIT_MS = 4_000;

  private final CdcSettings settings;
  private final OffsetStorageReader offsets;
  private final TaskServices services;
  private final Outlet outlet;
  private final Thread thread;
  private volatile @Nullable Session session;
  private volatile @Nullable Debezium debezium;
  private volatile boolean isStopping;
  private boolean hasRead;

  RunningCapture(Map<String, String> config, OffsetStorageReader offsets) {
    this.offsets = offsets;
    settings = CdcSettings.of(config);
    Optional<Bookmark> stored = stored();
    services = TaskServices.open(config, settings.patience(), settings.redactor());
    outlet = new Outlet(settings, services.metrics());
    stored.ifPresent(outlet::moveTo);
    thread = services.id().newThread("capture", this::run);
    thread.start();
  }

  TaskMetrics metrics() {
    return services.metrics();
  }

  Outlet outlet() {
    return outlet;
  }

  void acknowledge() throws InterruptedException {
    outlet.commit();
    Debezium current = debezium;
    if (current != null) {
      current.acknowledge();
    }
  }

  @Override
  public void close() {
    isStopping = true;
    Interrupts.untilEnded(thread);
    Session current = session;
    if (current != null) {
      current.abort();
    }
    try (services) {
      // Its replacement can have the slot only when it has let go.
      thread.join(STOP_WAIT_MS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    try {
      try {
        do {
          services.retries().run(this::attempt);
        } while (!isStopping && !settings.isPreview());
      } catch (RuntimeException | Error e) {
        if (!isStopping) {
          outlet.flush();
          outlet.fail(services.redactor().failure(e));
        }
      }
    } catch (InterruptedException e) {
      LOG.debug("{} has stopped", services.id());
    }
  }

  private boolean attempt() throws InterruptedException {
    hasRead = false;
    try (Session opened = settings.login().connect(settings.patience().timeout())) {
      session = opened;
      if (isStopping) {
        throw new InterruptedException();
      }
      Capture capture = new Capture(settings, opened, outlet);
      if (settings.isPreview()) {
        capture.preview();
        return true;
      }
      capture.prepare();
      try (Debezium started = capture.open(this::stored)) {
        debezium = started;
        capture.follow(started, () -> hasRead = true);
      }
    } catch (SQLException | RuntimeException e) {
      if (isStopping) {
        throw new InterruptedException();
      }
      if (!Faults.mayPass(e, settings.login().dialect())) {
        throw Faults.explained(e);
      }
      if (!hasRead) {
        throw new Outage("Cannot read " + settings.server(), e);
      }
      // Reading had worked, so the count of attempts starts anew.
      LOG.warn("{}: connecting again: {}", services.id(), services.redactor().describe(e));
      Thread.sleep(settings.patience().firstWait().toMillis());
    }
    return true;
  }

  private Optional<Bookmark> stored() {
    return Optional.ofNullable(offsets.offset(settings.partition())).map(Bookmark::of);
  }
}
