package io.millrace.source.api.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.adapter.Paging;
import io.millrace.common.adapter.Read;
import io.millrace.common.secret.Redactor;
import io.millrace.common.value.JsonReader;
import io.millrace.common.value.JsonWriter;
import java.io.IOException;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * What the ways of reading one list work with.
 *
 * @param listsStubs whether a listed record stands for more than it shows: a detail, or children
 * @param redactor knows the secrets, which no offset may hold
 */
public record Tools(
    Read read, boolean listsStubs, Lister lister, Ahead ahead, Clock clock, Redactor redactor) {
  private static final int LONGEST_STORED = 2048;

  Paging paging() {
    return read.paging();
  }

  /** An API may echo a key in its links. Starting at the first page again is always safe. */
  @Nullable Pointer storable(@Nullable Pointer pointer) {
    if (pointer == null) {
      return null;
    }
    String text = JsonWriter.text(pointer.stored());
    return text.length() <= LONGEST_STORED && !redactor.reveals(text) ? pointer : null;
  }

  static @Nullable Object parseJson(String text) {
    try {
      return JsonReader.DECIMALS.read(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new IllegalArgumentException("it is not JSON", e);
    }
  }
}
