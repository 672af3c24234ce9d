package io.millrace.bench;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * One run of one contender.
 *
 * @param config the settings that name this run's topics and tables
 * @param progress how many distinct records have arrived
 * @param check fails unless every record has arrived with the right values
 */
record Run(
    Map<String, String> config,
    LongSupplier progress,
    Runnable check,
    Runnable cleanUp,
    Optional<Backlog> backlog) {
  /** Changes to make while the connector is stopped, once it has stored so many positions. */
  record Backlog(int positions, Runnable changes) {
    static final String WORKER_SETTINGS = "offset.flush.interval.ms=500\n";
  }

  Run(Map<String, String> config, LongSupplier progress, Runnable check, Runnable cleanUp) {
    this(config, progress, check, cleanUp, Optional.empty());
  }

  Run after(Backlog changes) {
    return new Run(config, progress, check, cleanUp, Optional.of(changes));
  }

  Run with(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(config);
    all.putAll(more);
    return new Run(all, progress, check, cleanUp, backlog);
  }

  Run followedBy(LongSupplier other) {
    return new Run(config, other, check, cleanUp, backlog);
  }

  Run checkedBy(Runnable other) {
    return new Run(config, progress, other, cleanUp, backlog);
  }

  Run thenClean(Runnable more) {
    return new Run(
        config,
        progress,
        check,
        () -> {
          cleanUp.run();
          more.run();
        },
        backlog);
  }
}
