package io.millrace.source.task;

import java.util.Map;

/** Reads one source partition, such as an endpoint or a table, on a thread of its own. */
public interface Reader extends AutoCloseable {
  /** Names what is read. It is the key of the stored offset, so it holds no task id or secret. */
  Map<String, String> partition();

  String topic();

  /** One run: yields all that there is after {@code from}, and returns when it has caught up. */
  void read(Position from, Pages pages) throws InterruptedException;

  /** Breaks off whatever {@link #read} is blocked in. Called from another thread; must not wait. */
  @Override
  void close();

  /** Takes a reader's pages, and blocks while Kafka is behind. */
  interface Pages {
    void accept(Page page) throws InterruptedException;
  }
}
