package io.millrace.common.value;

import org.apache.kafka.connect.errors.DataException;

/**
 * The limit on the names, values and brackets that one input may have in memory. Its bytes say
 * little about that: parsed, {@code {},} takes twenty times the room of its text.
 */
public final class Tokens {
  // A token takes up to about 60 bytes, so this is half of the heap.
  public static final long MOST = Runtime.getRuntime().maxMemory() / 128;
  static final String PAST_THE_LIMIT =
      "past the limit of " + MOST + " tokens held at once, which grows with the worker's heap";

  private Tokens() {}

  public static void check(long count) {
    if (count > MOST) {
      throw new DataException("The input is " + PAST_THE_LIMIT);
    }
  }
}
