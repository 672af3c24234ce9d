package io.millrace.cdc;

import static java.util.stream.Collectors.joining;

import io.millrace.common.sql.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts together the settings of a Debezium task that follows the log. */
final class DebeziumSettings {
  private DebeziumSettings() {}

  /** {@code ofDatabase} holds those that only one kind of database has. */
  static Map<String, String> of(
      CdcSettings settings, Map<String, String> ofDatabase, List<TableName> tables) {
    Map<String, String> config = new HashMap<>(settings.server().debezium());
    config.put("name", settings.name());
    config.put("topic.prefix", settings.id());
    config.put(
        "table.include.list",
        tables.isEmpty()
            ? "-"
            : tables.stream().map(DebeziumSettings::regex).collect(joining(",")));
    config.put("skipped.operations", "none");
    // Otherwise a value that cannot be converted becomes null.
    config.put("event.converting.failure.handling.mode", "fail");
    config.put("heartbeat.interval.ms", "250");
    config.put("poll.interval.ms", "50");
    config.put("max.queue.size.in.bytes", Integer.toString(16 << 20));
    // The task waits out outages itself, and checks the position afterwards.
    config.put("errors.max.retries", "0");
    config.put("executor.shutdown.timeout.ms", "1000");
    config.put("signal.enabled.channels", "source");
    config.put("custom.sanitize.pattern", "(?i).*(password|passphrase|secret|key|jaas\\.config)$");
    config.putAll(ofDatabase);
    if (!settings.sendsEnvelopes()) {
      config.put("tombstones.on.delete", "false");
      config.put("extended.headers.enabled", "false");
      config.put("statistics.metrics.enabled", "false");
    }
    config.putAll(settings.passed());
    config.put("snapshot.mode", "no_data");
    return config;
  }

  // Debezium splits the list at commas, also at quoted ones.
  private static String regex(TableName table) {
    return table
        .toString()
        .codePoints()
        .mapToObj(
            point ->
                Character.isLetterOrDigit(point) || point == '_'
                    ? Character.toString(point)
                    : "\\x{" + Integer.toHexString(point) + "}")
        .collect(joining());
  }
}
