package io.millrace.bench;

import io.millrace.testing.Servers;
import java.util.List;

/** One job: how Millrace does it, and what competes. */
interface Workload extends Servers.Server {
  Direction direction();

  /** Millrace's settings, as lines of {@code name=value}. */
  String settings();

  /** What the worker needs for it, as such lines. */
  default String workerSettings() {
    return "";
  }

  /** How many usual records a run has: enough to last several seconds. */
  int records();

  /** Peers, or whatever else Millrace is compared with. */
  default List<Contender> rivals() {
    return List.of();
  }

  /** Such keys go through the values' converter. */
  default boolean hasStructKeys() {
    return false;
  }

  /** A source's records have keys of their own. */
  default boolean takes(Shape shape) {
    return direction() == Direction.SINK || shape != Shape.FEW_KEYS;
  }

  /** Prepares one run of a connector with this fresh name. */
  Run prepare(Contender contender, Load load, String name);

  @Override
  default void close() {}
}
