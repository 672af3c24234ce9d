package io.millrace.source.task;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.task.Interrupts;
import io.millrace.common.task.Outage;
import io.millrace.common.task.TaskId;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.connect.connector.ConnectorContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps what a source has to look up for its tasks, such as its tables. It waits out an outage in
 * the background, because Connect asks for the tasks' settings on a thread that the whole worker
 * needs.
 */
final class Discovery implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);
  private static final Duration AFTER_OUTAGE = Duration.ofSeconds(5);

  private final Map<String, String> given;
  private final Function<Map<String, String>, Source> sources;
  private final Source source;
  private final Supplier<ConnectorContext> context;
  private volatile @Nullable Map<String, String> complete;

  private @Nullable Thread watcher;

  Discovery(
      Map<String, String> given,
      Function<Map<String, String>, Source> sources,
      Supplier<ConnectorContext> context) {
    this.given = given;
    this.sources = sources;
    this.source = sources.apply(given);
    this.context = context;
  }

  /** The settings, with what their source finds now. */
  static Map<String, String> withFindings(
      Map<String, String> settings, Function<Map<String, String>, Source> sources) {
    Source source = sources.apply(settings);
    try {
      return add(settings, source.discover());
    } catch (RuntimeException e) {
      throw source.redactor().failure(e);
    }
  }

  private static Map<String, String> add(Map<String, String> settings, Map<String, String> more) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(more);
    return all;
  }

  /** Throws for a failure that is no outage. */
  void start() {
    try {
      look();
    } catch (RuntimeException e) {
      throw source.redactor().failure(e);
    }
    if (complete == null || source.rediscoverEvery().isPresent()) {
      watcher = TaskId.of(given).startThread("discovery", this::watch);
    }
  }

  /** Never throws: a standalone worker would leave its client without an answer. */
  Map<String, String> settings() {
    Map<String, String> known = complete;
    return known != null ? known : add(given, Map.of(Source.UNDISCOVERED, "true"));
  }

  @Override
  public void close() {
    if (watcher != null) {
      Interrupts.untilEnded(watcher);
    }
  }

  private void watch() {
    try {
      while (complete == null || source.rediscoverEvery().isPresent()) {
        Thread.sleep(
            (complete == null ? AFTER_OUTAGE : source.rediscoverEvery().orElseThrow()).toMillis());
        lookAgain();
      }
    } catch (InterruptedException e) {
      LOG.debug("{}: stopped looking", TaskId.of(given).connector());
    }
  }

  private void lookAgain() throws InterruptedException {
    Map<String, String> before = complete;
    try {
      look();
    } catch (RuntimeException e) {
      if (before == null) {
        context.get().raiseError(source.redactor().failure(e));
        throw new InterruptedException();
      }
      LOG.error(
          "{}: its work stays as it is: {}",
          TaskId.of(given).connector(),
          source.redactor().describe(e));
    }
    if (!Objects.equals(before, complete) && !Thread.currentThread().isInterrupted()) {
      context.get().requestTaskReconfiguration();
    }
  }

  private void look() {
    try {
      complete = add(given, sources.apply(requireNonNullElse(complete, given)).discover());
    } catch (Outage e) {
      LOG.warn(
          "{}: {}; it is tried again", TaskId.of(given).connector(), source.redactor().describe(e));
    }
  }
}
