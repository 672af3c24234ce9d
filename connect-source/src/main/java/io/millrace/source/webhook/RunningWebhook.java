package io.millrace.source.webhook;

import io.millrace.common.config.ConnectSettings;
import io.millrace.common.task.Metric;
import io.millrace.common.task.TaskMetrics;
import io.millrace.common.task.TaskServices;
import io.millrace.common.task.Transactions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A started task. It owns the server, the inbox behind it, and the thread that subscribes. */
final class RunningWebhook implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RunningWebhook.class);

  private final TaskServices task;
  private final Inbox inbox;
  private final Transactions transactions = new Transactions();
  private final Listener listener;
  private final Optional<Runnable> cancelSubscribing;
  private final boolean toleratesLoss;
  private volatile @Nullable ConnectException failure;

  RunningWebhook(Map<String, String> config) {
    Setup setup = Setup.of(config);
    Listening listening = setup.listening();
    Optional<Verifier> verifier =
        setup
            .signature()
            .map(scheme -> new Verifier(scheme, listening.publicUrl().orElse(""), setup.secrets()));
    toleratesLoss = ConnectSettings.toleratesErrors(config);
    inbox = new Inbox(setup.topic());
    task = TaskServices.open(config, setup.patience(), setup.redactor());
    try {
      Door door = new Door(listening, new Receiver(setup, verifier, inbox)::receive, task);
      listener = new Listener(listening, door, task.id());
    } catch (RuntimeException | InterruptedException e) {
      task.close();
      throw task.redactor().failure(e);
    }
    LOG.info("{}: takes webhooks on {} port {}", task.id(), listening.host(), listening.port());
    // Only now, since an API may test the address before it accepts the subscription.
    cancelSubscribing = setup.subscribing().map(plan -> startSubscribing(setup, plan, verifier));
  }

  TaskMetrics metrics() {
    return task.metrics();
  }

  @Nullable List<SourceRecord> poll() throws InterruptedException {
    ConnectException failed = failure;
    if (failed != null) {
      throw failed;
    }
    if (transactions.poll()) {
      inbox.unacknowledged().forEach(dropped -> acknowledge(dropped, false));
    }
    return inbox.take();
  }

  void commit() {
    transactions.commit();
  }

  /** A record without metadata was filtered out or, where errors are tolerated, perhaps lost. */
  void acknowledge(SourceRecord record, boolean stored) {
    if (inbox.acknowledge(record, !stored && toleratesLoss)) {
      task.metrics().count(stored ? Metric.RECORDS : Metric.SKIPPED);
    }
  }

  @Override
  public void close() {
    cancelSubscribing.ifPresent(Runnable::run);
    inbox.close();
    listener.close();
    task.close();
  }

  private Runnable startSubscribing(Setup setup, Subscribing plan, Optional<Verifier> verifier) {
    Subscriber subscriber = new Subscriber(plan, setup.patience().timeout(), task);
    boolean needsSecret = verifier.isPresent() && setup.secrets().isEmpty();
    Consumer<String> trust =
        task.redactor()
            .learner()
            .andThen(secret -> verifier.ifPresent(checks -> checks.trust(secret)));
    Thread thread =
        task.id().startThread("subscriber", () -> subscribe(subscriber, needsSecret, trust));
    return () -> subscriber.cancel(thread);
  }

  private void subscribe(Subscriber subscriber, boolean needsSecret, Consumer<String> trust) {
    try (subscriber) {
      subscriber.subscribe(needsSecret, trust);
    } catch (InterruptedException stopping) {
      // The next task begins again with the API's list.
    } catch (RuntimeException e) {
      failure = task.redactor().failure(new ConnectException("Cannot subscribe", e));
    }
  }
}
