package io.millrace.source.api;

import io.millrace.common.adapter.Read;
import io.millrace.common.config.Settings;
import io.millrace.common.filter.Filter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The settings {@code fields} and {@code filter}. */
record Selection(List<String> fields, boolean apiSelects, Optional<Filter> filter) {
  static final String FIELDS = "fields";
  static final String FILTER = "filter";

  static Selection of(Settings settings, Read read) {
    boolean apiSelects =
        read.uses(FIELDS)
            || read.shaping()
                .detail()
                .filter(detail -> detail.exchange().request().uses(FIELDS))
                .isPresent();
    return new Selection(
        settings.getList(FIELDS), apiSelects, settings.parsed(FILTER, Filter::parse));
  }

  boolean keepsAll() {
    return filter.isEmpty() && (fields.isEmpty() || apiSelects);
  }

  /** What the user wants of a record; null if that is nothing. */
  @Nullable Object apply(Object record) {
    if (filter.isPresent() && !filter.get().test(record)) {
      return null;
    }
    return fields.isEmpty() || apiSelects ? record : pick(record, fields);
  }

  /** Keeps the named fields; a name with a dot also reaches into objects, and lists of them. */
  private static @Nullable Object pick(@Nullable Object value, List<String> names) {
    if (value instanceof List<?> items) {
      return items.stream().map(item -> pick(item, names)).toList();
    }
    if (!(value instanceof Map<?, ?> all)) {
      return value;
    }
    Map<Object, @Nullable Object> picked = new LinkedHashMap<>();
    all.forEach(
        (name, field) -> {
          List<String> below =
              field instanceof Map || field instanceof List
                  ? names.stream()
                      .filter(path -> path.startsWith(name + "."))
                      .map(path -> path.substring(name.toString().length() + 1))
                      .toList()
                  : List.of();
          if (names.contains(name) || !below.isEmpty()) {
            picked.put(name, names.contains(name) ? field : pick(field, below));
          }
        });
    return picked;
  }
}
