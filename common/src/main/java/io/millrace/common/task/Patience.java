package io.millrace.common.task;

import io.millrace.common.config.Settings;
import java.time.Duration;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;

/** How long a task waits for the other side, and how often it tries. */
public record Patience(Duration timeout, Duration firstWait, int attempts) {
  public static final String ATTEMPTS = "retry.attempts";

  private static final String TIMEOUT = "timeout.ms";
  private static final String BACKOFF = "retry.backoff.ms";

  public static ConfigDef define(ConfigDef definition) {
    return definition
        .define(
            TIMEOUT,
            ConfigDef.Type.LONG,
            60_000,
            Range.between(1, Integer.MAX_VALUE),
            Importance.LOW,
            "How long one request or statement may take, its whole reply included.")
        .define(
            BACKOFF,
            ConfigDef.Type.LONG,
            500,
            Range.between(1, Integer.MAX_VALUE),
            Importance.LOW,
            "The first wait after a failure that may pass. It doubles, up to 30 s.")
        .define(
            ATTEMPTS,
            ConfigDef.Type.INT,
            0,
            Range.atLeast(0),
            Importance.LOW,
            "How many attempts in a row may fail before the task does. 0 is without end.");
  }

  public static Patience of(Settings settings) {
    return new Patience(
        settings.millis(TIMEOUT), settings.millis(BACKOFF), settings.getInt(ATTEMPTS));
  }
}
