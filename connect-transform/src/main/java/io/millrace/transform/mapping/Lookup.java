package io.millrace.transform.mapping;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.config.Node;
import io.millrace.common.config.Suggestions;
import io.millrace.common.value.Texts;
import io.millrace.common.value.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** A rule's {@code lookup}: a table from the value's text to what takes its place. */
final class Lookup implements Stage {
  private enum Unmatched {
    FAIL,
    KEEP,
    DEFAULT
  }

  private final Map<String, @Nullable Object> exact = new LinkedHashMap<>();
  // The table's keys by their lower case; several where only the case tells them apart.
  private final Map<String, List<String>> loose;
  private final Unmatched unmatched;

  private Lookup(Node table, Unmatched unmatched) {
    table.fields().forEach((key, value) -> exact.put(key, Sources.literal(value)));
    this.loose = exact.keySet().stream().collect(Collectors.groupingBy(Lookup::fold));
    this.unmatched = unmatched;
  }

  static Lookup read(Node rule) {
    Node table = rule.get("lookup");
    if (table.fields().isEmpty()) {
      throw table.error("needs at least one entry");
    }
    Unmatched usual = rule.get("default").isPresent() ? Unmatched.DEFAULT : Unmatched.FAIL;
    return new Lookup(table, rule.get("unmatched").choiceOr(usual));
  }

  @Override
  public Column apply(Column column, Input input) {
    Schema item =
        requireNonNullElse(Sources.schemaOf(exact.values()), Schema.OPTIONAL_STRING_SCHEMA);
    return column.open().mapItems(this::find, item);
  }

  private @Nullable Object find(Object value) {
    String text = Values.text(value);
    List<String> keys =
        exact.containsKey(text) ? List.of(text) : loose.getOrDefault(fold(text), List.of());
    if (keys.size() == 1) {
      return Sources.copyOf(exact.get(keys.get(0)));
    }
    if (keys.size() > 1) {
      throw new IllegalArgumentException(
          Values.describe(value) + " could mean any of " + keys + " in the lookup");
    }
    if (unmatched == Unmatched.FAIL && !Texts.isBlank(value)) {
      throw new IllegalArgumentException(
          Values.describe(value)
              + " is not in the lookup; "
              + Suggestions.hint(text, exact.keySet()));
    }
    return unmatched == Unmatched.KEEP ? value : null;
  }

  private static String fold(String text) {
    return Texts.trim(text).toLowerCase(Locale.ROOT);
  }
}
