package io.millrace.source.task;

import io.millrace.common.secret.Redactor;
import io.millrace.common.task.TaskServices;
import java.util.List;

/** One connector's checked settings. Making one connects to nothing. */
public interface Source {
  Polling polling();

  Redactor redactor();

  /** How many readers all the tasks have together. */
  int readerCount();

  /** The readers that fall to one task. */
  List<Reader> open(TaskServices task);
}
