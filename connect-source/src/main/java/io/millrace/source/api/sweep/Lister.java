package io.millrace.source.api.sweep;

import org.jspecify.annotations.Nullable;

/** Fetches the pages of one list. It is called from several threads. */
public interface Lister {
  Listing fetch(Pointer pointer, Bounds bounds) throws InterruptedException;

  /** The most records that a page has held so far. */
  int pageSize();

  /** The values of {@code $from}, {@code $to} and {@code $after_id}. */
  record Bounds(@Nullable Object from, @Nullable Object to, @Nullable Object afterId) {
    public static final Bounds NONE = new Bounds(null, null, null);
  }
}
