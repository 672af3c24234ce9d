package io.millrace.common.task;

import java.util.Map;

/** A source connector that tells a link what its keys are, and whether it sends deletes. */
public interface Keyed {
  /**
   * {@code config} is as the user typed it: it may have mistakes, and references without a value.
   */
  SourceKey key(Map<String, String> config);
}
