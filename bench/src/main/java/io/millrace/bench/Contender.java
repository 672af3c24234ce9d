package io.millrace.bench;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A connector at its best settings.
 *
 * @param worker the worker's properties that it needs
 * @param records how many a run has: enough to last several seconds
 */
record Contender(
    String label, Map<String, String> config, String worker, int records, Optional<Peer> peer) {
  static final String STRINGS = "org.apache.kafka.connect.storage.StringConverter";
  static final String KAFKAS_JSON = "org.apache.kafka.connect.json.JsonConverter";
  static final String FAST_JSON = "io.millrace.converter.FastJsonConverter";

  /**
   * Another project's connector.
   *
   * @param folder that of its plugin
   * @param stated its records a second on two cores, which stand in where it is absent
   */
  record Peer(String folder, int stated) {}

  /** One that runs beside Millrace's plugins, with the settings that a link adds. */
  static Contender of(String label, Workload workload, String converter, String lines) {
    String link =
        """
        key.converter=%s
        value.converter=%s
        key.converter.schemas.enable=false
        value.converter.schemas.enable=false
        errors.retry.timeout=-1
        """
            .formatted(workload.hasStructKeys() ? converter : STRINGS, converter);
    return new Contender(
        label,
        parse(link + workload.direction().clientSettings() + lines),
        workload.workerSettings(),
        workload.records(),
        Optional.empty());
  }

  static Contender millrace(Workload workload) {
    return of("Millrace", workload, FAST_JSON, workload.settings());
  }

  static Contender peer(String label, Peer peer, int records, String lines) {
    // Not every peer has service files.
    return new Contender(
        label, parse(lines), "plugin.discovery=hybrid_warn\n", records, Optional.of(peer));
  }

  Contender withWorker(String lines) {
    return new Contender(label, config, worker + lines, records, peer);
  }

  /** Reads lines of {@code name=value}; a later one wins. */
  private static Map<String, String> parse(String lines) {
    return lines
        .lines()
        .map(line -> line.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (earlier, later) -> later));
  }
}
