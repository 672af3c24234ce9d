package io.millrace.transform.mapping;

import io.millrace.common.value.FieldException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Applies a change to the parts of a plain value. Nulls stay, and the original is untouched. */
final class Leaves {
  /** A change of one value that is not null. */
  interface Change {
    @Nullable Object apply(Object value);
  }

  private Leaves() {}

  /** Changes the value, or each item of a list. */
  static @Nullable Object changeItems(@Nullable Object value, Change change) {
    // Testing for a class is far cheaper than failing a test for an interface.
    if (value instanceof String || value instanceof Number || !(value instanceof List<?> items)) {
      return value == null ? null : change.apply(value);
    }
    List<@Nullable Object> changed = new ArrayList<>(items.size());
    for (Object item : items) {
      try {
        changed.add(changeItems(item, change));
      } catch (IllegalArgumentException e) {
        throw FieldException.atIndex(changed.size(), e);
      }
    }
    return changed;
  }

  /** Changes each single value, inside lists and objects alike. */
  static @Nullable Object change(@Nullable Object value, Change change) {
    if (value instanceof String) {
      return change.apply(value);
    }
    return changeItems(
        value,
        item -> {
          if (!(item instanceof Map<?, ?> fields)) {
            return change.apply(item);
          }
          Map<String, @Nullable Object> changed = new LinkedHashMap<>();
          fields.forEach((name, field) -> changed.put(String.valueOf(name), change(field, change)));
          return changed;
        });
  }
}
