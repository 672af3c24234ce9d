package io.millrace.source.database;

import io.millrace.common.sql.Destination;
import io.millrace.common.sql.settings.TablePatterns;
import io.millrace.common.task.Retries;
import io.millrace.source.task.Position;
import io.millrace.source.task.Reader;
import io.millrace.source.task.Source;
import java.util.Map;
import java.util.Optional;

/**
 * The reader of a task whose connector could not reach the database to find the tables. It makes
 * the outage show as any other does, until the connector replaces the task.
 */
record StandIn(Source source, Retries retries) implements Reader {
  static final Map<String, String> PARTITION = Map.of(TablePatterns.SETTING, "unknown");

  @Override
  public Map<String, String> partition() {
    return PARTITION;
  }

  @Override
  public Destination destination() {
    return new Destination(source.polling().heartbeatTopic(), Map.of(), Optional.empty());
  }

  @Override
  public void read(Position from, Pages pages) throws InterruptedException {
    retries.run(source::discover);
    Thread.sleep(Long.MAX_VALUE);
  }

  @Override
  public void close() {}
}
