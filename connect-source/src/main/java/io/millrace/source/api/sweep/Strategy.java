package io.millrace.source.api.sweep;

import io.millrace.source.task.Position;

/** A way to read a list completely. It may remember what it has delivered from run to run. */
public interface Strategy {
  /** One run. Returns the position at which it ended, which it has also given to the output. */
  Position read(Position from, Output output) throws InterruptedException;

  /** Throws {@link IllegalArgumentException} for a position that {@link #read} cannot use. */
  void check(Position position);

  /** The stored position is older than what the API still has. */
  final class Expired extends RuntimeException {
    public Expired(String message) {
      super(message);
    }
  }
}
