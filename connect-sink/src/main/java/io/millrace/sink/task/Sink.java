package io.millrace.sink.task;

import io.millrace.common.secret.Redactor;
import io.millrace.common.task.Patience;
import io.millrace.common.task.TaskServices;

/** One connector's checked settings. Making one connects to nothing. */
public interface Sink {
  Patience patience();

  Redactor redactor();

  Writer open(TaskServices task);
}
