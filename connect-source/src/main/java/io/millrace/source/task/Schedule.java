package io.millrace.source.task;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/** A cron expression of five fields, in a time zone. */
public record Schedule(ExecutionTime times, ZoneId zone) {
  static Schedule parse(String cron, ZoneId zone) {
    Schedule schedule =
        new Schedule(
            ExecutionTime.forCron(
                new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX))
                    .parse(cron)
                    .validate()),
            zone);
    schedule.after(Instant.now());
    return schedule;
  }

  Instant after(Instant moment) {
    return times
        .nextExecution(moment.truncatedTo(ChronoUnit.SECONDS).atZone(zone))
        .orElseThrow(() -> new IllegalArgumentException("that time never comes"))
        .toInstant();
  }
}
