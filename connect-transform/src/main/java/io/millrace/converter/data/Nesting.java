package io.millrace.converter.data;

import io.millrace.common.value.JsonReader;
import org.apache.kafka.connect.errors.DataException;

/** The limit that keeps a deep or circular value or schema from overflowing the stack. */
public final class Nesting {
  private Nesting() {}

  /** The depth one level further in. */
  public static int deeper(int depth) {
    if (depth >= JsonReader.MAX_DEPTH) {
      throw new DataException("nesting is past the limit of " + JsonReader.MAX_DEPTH + " levels");
    }
    return depth + 1;
  }
}
