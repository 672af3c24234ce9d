package io.millrace.source.task;

import io.millrace.common.value.Fingerprint;
import java.util.HexFormat;

/** How many records were sent in a row, and a fingerprint of them all in their order. */
record Tally(long count, long digest) {
  static final Tally NONE = new Tally(0, 0);

  static Tally parse(String text) {
    int colon = text.indexOf(':');
    return new Tally(
        Long.parseLong(text.substring(0, Math.max(colon, 0))),
        HexFormat.fromHexDigitsToLong(text.substring(colon + 1)));
  }

  Tally plus(Item item) {
    return new Tally(
        count + 1,
        Fingerprint.of(
            digest,
            Fingerprint.of(
                Fingerprint.of(item.key().value()), Fingerprint.of(item.value().value()))));
  }

  @Override
  public String toString() {
    return count + ":" + HexFormat.of().toHexDigits(digest);
  }
}
