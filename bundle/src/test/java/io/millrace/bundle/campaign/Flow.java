package io.millrace.bundle.campaign;

import io.millrace.common.config.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * One connector under load.
 *
 * @param arrivals the changes that its target holds, in the order in which it got them
 */
record Flow(
    String name,
    Map<String, String> config,
    Feed feed,
    Delivery delivery,
    Supplier<List<Long>> arrivals) {
  /** The settings of a YAML text, over some others. */
  static Map<String, String> settings(Map<String, String> base, String yaml) {
    Map<String, String> config = new HashMap<>(base);
    Node.parse(yaml).fields().forEach((name, value) -> config.put(name, value.text()));
    return config;
  }

  /** What every connector of the campaign has: a short patience, so that faults follow quickly. */
  static Map<String, String> usual(Map<String, String> base) {
    return settings(
        base,
        """
        tasks.max: 2
        timeout.ms: 5000
        retry.backoff.ms: 50
        errors.retry.timeout: -1
        value.converter: io.millrace.converter.FastJsonConverter
        value.converter.schemas.enable: false
        """);
  }

  List<String> breaches() {
    return delivery.breaches(feed.history(), feed.written(), arrivals.get());
  }
}
