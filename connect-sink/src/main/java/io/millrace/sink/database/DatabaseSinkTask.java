package io.millrace.sink.database;

import io.millrace.sink.task.Sink;
import io.millrace.sink.task.WritingTask;
import java.util.Map;

/** The task of {@link DatabaseSinkConnector}. */
public final class DatabaseSinkTask extends WritingTask {
  @Override
  protected Sink sink(Map<String, String> config) {
    return DatabaseSink.of(config);
  }
}
