package io.millrace.source.api;

import io.millrace.source.task.ReadingTask;
import io.millrace.source.task.Source;
import java.util.Map;

/** The task of {@link ApiSourceConnector} and of each built-in adapter's connector. */
public final class ApiSourceTask extends ReadingTask {
  @Override
  protected Source source(Map<String, String> config) {
    return new ApiSource(config);
  }
}
