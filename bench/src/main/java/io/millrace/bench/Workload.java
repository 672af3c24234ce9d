package io.millrace.bench;

import io.millrace.testing.Servers;
import java.util.List;
import java.util.Map;

/** One job, and the connectors that compete at it. */
interface Workload extends Servers.Server {
  List<Contender> contenders();

  /** Prepares one run under a fresh name, and returns how to follow it. */
  Run prepare(Contender contender, String name);

  /**
   * A connector at its best settings.
   *
   * @param folder a peer's folder under {@code --peers}; empty for Millrace
   * @param worker the worker's properties that it needs
   * @param records how many a run has: enough to last several seconds
   */
  record Contender(
      String label, String folder, Map<String, String> config, String worker, int records) {}

  /** One run of one contender. */
  interface Run extends Servers.Server {
    /** The settings that name this run's topic and table. */
    Map<String, String> config();

    /** How many distinct records have arrived. */
    long progress();

    /** Fails unless every record has arrived with the right values. */
    void verify();
  }
}
