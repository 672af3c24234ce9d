package io.millrace.source.mongo;

import io.millrace.source.task.Position;

/** A way to go through a collection. */
interface Traversal {
  /** One run, from the position of {@code out}. After an outage it is called again, and goes on. */
  void read(OpenCollection collection, Documents out, Turn turn) throws InterruptedException;

  /** Whether a read from there mostly waits for news. */
  default boolean watches(Position position) {
    return false;
  }

  /** Throws {@link IllegalArgumentException} for a position that is not this traversal's. */
  void check(Position position);
}
