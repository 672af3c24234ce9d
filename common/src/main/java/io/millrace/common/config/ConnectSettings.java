package io.millrace.common.config;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;

/**
 * What Connect itself reads from a connector's settings. It passes them on to the connector, and
 * has no API that lists them. In the lists, a name that ends in a dot is a prefix.
 */
public final class ConnectSettings {
  public static final String EXACTLY_ONCE = "exactly.once.support";
  public static final String TOLERANCE = "errors.tolerance";
  private static final String DEAD_LETTER_TOPIC = "errors.deadletterqueue.topic.name";

  static final List<String> OF_ALL =
      List.of(
          "name",
          "connector.class",
          "connector.plugin.version",
          "tasks.max",
          "tasks.max.enforce",
          "key.converter",
          "value.converter",
          "header.converter",
          "transforms",
          "predicates",
          "config.action.reload",
          "config.providers",
          "errors.retry.timeout",
          "errors.retry.delay.max.ms",
          TOLERANCE,
          "errors.log.enable",
          "errors.log.include.messages",
          "key.converter.",
          "value.converter.",
          "header.converter.",
          "transforms.",
          "predicates.",
          "config.providers.",
          "producer.override.",
          "consumer.override.",
          "admin.override.",
          "confluent.",
          "principal.service.");
  static final List<String> OF_SOURCES =
      List.of(
          "topic.creation.",
          EXACTLY_ONCE,
          "transaction.boundary",
          "transaction.boundary.interval.ms",
          "offsets.storage.topic");
  static final List<String> OF_SINKS =
      List.of(
          "topics",
          "topics.regex",
          DEAD_LETTER_TOPIC,
          "errors.deadletterqueue.topic.replication.factor",
          "errors.deadletterqueue.context.headers.enable");

  private ConnectSettings() {}

  /** Whether Connect drops a record that it cannot convert or send. */
  public static boolean toleratesErrors(Map<String, String> config) {
    return has(config, TOLERANCE, "all");
  }

  public static boolean hasDeadLetterTopic(Map<String, String> config) {
    return !has(config, DEAD_LETTER_TOPIC, "");
  }

  public static boolean requiresExactlyOnce(Map<String, String> config) {
    return has(config, EXACTLY_ONCE, "required");
  }

  /** Compares as Connect does: in any letter case, and without outer spaces. */
  public static boolean has(Map<String, String> config, String name, String value) {
    return value.equalsIgnoreCase(requireNonNullElse(config.get(name), "").strip());
  }
}
