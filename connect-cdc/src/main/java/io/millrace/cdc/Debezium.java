package io.millrace.cdc;

import io.millrace.common.value.Members;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One of Debezium's own tasks, running. Its engine class is not used, because that extends the
 * worker's internal classes.
 */
final class Debezium implements AutoCloseable {
  static final String CONNECTOR_CLASS = "connector.class";

  private static final Logger LOG = LoggerFactory.getLogger(Debezium.class);

  private final SourceTask task;
  private volatile Supplier<@Nullable Map<String, Object>> offset;

  /** Starts from nothing, with the snapshot that {@code config} asks for. */
  Debezium(Map<String, String> config) {
    this(config, null, () -> null);
  }

  /**
   * @param start the offset to go on from, which Connect may not have stored yet
   * @param stored the offset that Connect has stored, up to which the log is acknowledged
   */
  Debezium(
      Map<String, String> config,
      @Nullable Map<String, Object> start,
      Supplier<@Nullable Map<String, Object>> stored) {
    task = DebeziumLoader.create(config.get(CONNECTOR_CLASS) + "Task", SourceTask.class);
    offset = () -> start;
    try (DebeziumLoader.Scope scope = DebeziumLoader.enter()) {
      task.initialize(new Context(config));
      task.start(config);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    offset = stored;
  }

  static boolean isHeartbeat(SourceRecord record) {
    return record.valueSchema() != null
        && "io.debezium.connector.common.Heartbeat".equals(record.valueSchema().name());
  }

  static Struct source(SourceRecord event) {
    return ((Struct) event.value()).getStruct("source");
  }

  /** When the last of the changes was logged; empty where there are only heartbeats. */
  static Optional<Instant> lastLogged(List<SourceRecord> events) {
    for (int i = events.size() - 1; i >= 0; i--) {
      if (!operation(events.get(i)).isEmpty()) {
        return Optional.of(Instant.ofEpochMilli(source(events.get(i)).getInt64("ts_ms")));
      }
    }
    return Optional.empty();
  }

  /** The letter of a change event's operation; empty for any other record. */
  static String operation(SourceRecord event) {
    return Members.get(event.value(), "op") instanceof String letter ? letter : "";
  }

  List<SourceRecord> poll() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    try (DebeziumLoader.Scope scope = DebeziumLoader.enter()) {
      return task.poll();
    }
  }

  /** Hands over the snapshot's records, and returns the offset at which it was taken. */
  Map<String, ?> snapshot(Receiver receiver) throws InterruptedException {
    while (true) {
      for (SourceRecord record : poll()) {
        if (!isHeartbeat(record)) {
          receiver.accept(record);
        } else if (!record.sourceOffset().containsKey("snapshot")) {
          return record.sourceOffset();
        }
      }
    }
  }

  /** Has the next poll acknowledge the stored offset. Any thread may call it. */
  void acknowledge() throws InterruptedException {
    task.commit();
  }

  @Override
  public void close() {
    // An interrupt, pending or to come, would make Debezium leave its threads and connections.
    CompletableFuture.runAsync(
            this::stop, work -> new Thread(work, "millrace-debezium-closer").start())
        .join();
  }

  private void stop() {
    try (DebeziumLoader.Scope scope = DebeziumLoader.enter()) {
      task.stop();
    } catch (RuntimeException e) {
      LOG.warn("Debezium did not stop cleanly: {}", e.getClass().getName());
    }
  }

  /** Takes records, and may wait for room. */
  interface Receiver {
    void accept(SourceRecord record) throws InterruptedException;
  }

  private final class Context implements SourceTaskContext, OffsetStorageReader {
    private final Map<String, String> config;

    Context(Map<String, String> config) {
      this.config = config;
    }

    @Override
    public Map<String, String> configs() {
      return config;
    }

    @Override
    public OffsetStorageReader offsetStorageReader() {
      return this;
    }

    @Override
    public <T> @Nullable Map<String, Object> offset(Map<String, T> partition) {
      return offset.get();
    }

    @Override
    public <T> Map<Map<String, T>, Map<String, Object>> offsets(
        Collection<Map<String, T>> partitions) {
      Map<String, Object> known = offset.get();
      return known == null
          ? Map.of()
          : partitions.stream().collect(Collectors.toMap(partition -> partition, any -> known));
    }
  }
}
