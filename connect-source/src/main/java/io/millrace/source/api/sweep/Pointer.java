package io.millrace.source.api.sweep;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.adapter.Paging;
import io.millrace.common.value.Numbers;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Which page to ask for.
 *
 * @param page the value of {@code $page}: a number or a token
 * @param link the address that the API gave for this page, if it gave one
 * @param seen how many records the pages before it held
 * @param boundary the identity of a record that this page should repeat
 */
public record Pointer(
    @Nullable Object page, @Nullable String link, long seen, @Nullable Long boundary) {
  public Pointer(@Nullable Object page, @Nullable String link, long seen) {
    this(page, link, seen, null);
  }

  static Pointer first(Paging paging) {
    return new Pointer(paging.first(), null, 0);
  }

  static Pointer of(@Nullable Object stored) {
    if (!(stored instanceof Map<?, ?> fields)) {
      throw new IllegalArgumentException("expected an object with page or link");
    }
    Object link = fields.get("link");
    Object boundary = fields.get("boundary");
    return new Pointer(
        fields.get("page"),
        link == null ? null : link.toString(),
        Numbers.whole(requireNonNullElse(fields.get("seen"), 0L)),
        boundary == null ? null : Numbers.whole(boundary));
  }

  Map<String, Object> stored() {
    Map<String, Object> fields = new TreeMap<>(Map.of("seen", seen));
    fields.compute("page", (key, none) -> page);
    fields.compute("link", (key, none) -> link);
    fields.compute("boundary", (key, none) -> boundary);
    return fields;
  }
}
