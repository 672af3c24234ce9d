package io.millrace.sink.task;

import org.jspecify.annotations.Nullable;

/** The target refused a batch for some record's content, and wrote none of it. */
public final class BatchRefused extends RuntimeException {
  public BatchRefused(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
