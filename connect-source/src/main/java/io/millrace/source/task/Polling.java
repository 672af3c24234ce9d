package io.millrace.source.task;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.task.Patience;
import java.time.Duration;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;

/** The settings that every polling source has. */
public record Polling(Duration interval, String heartbeatTopic, String runId, Patience patience) {
  public static final String RUN_ID = "run.id";
  public static final String INTERVAL = "poll.interval.ms";

  private static final String HEARTBEAT_TOPIC = "heartbeat.topic";
  private static final Pattern TOPIC_NAME = Pattern.compile("(?!\\.\\.?$)[\\w.-]{1,249}");

  public static ConfigDef define(ConfigDef definition) {
    return Patience.define(definition)
        .define(
            INTERVAL,
            ConfigDef.Type.LONG,
            60_000,
            Range.atLeast(0),
            Importance.HIGH,
            "The pause between the end of one run and the start of the next.")
        .define(
            HEARTBEAT_TOPIC,
            ConfigDef.Type.STRING,
            "millrace.heartbeats",
            Importance.LOW,
            "The topic for the record that ends each run and carries its position.")
        .define(
            RUN_ID,
            ConfigDef.Type.STRING,
            "",
            Importance.LOW,
            "Any text. A run's end marker holds it, so a new one shows when a fresh run has ended.");
  }

  public static Polling of(Settings settings) {
    return new Polling(
        settings.millis(INTERVAL),
        SettingException.blame(
            HEARTBEAT_TOPIC, () -> topicName(settings.text(HEARTBEAT_TOPIC).orElse(""))),
        settings.text(RUN_ID).orElse(""),
        Patience.of(settings));
  }

  public static String topicName(String name) {
    if (!TOPIC_NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "'"
              + name
              + "' is not a topic's name: up to 249 letters, digits, dots, dashes and underscores");
    }
    return name;
  }
}
