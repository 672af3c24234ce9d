package io.millrace.common.format;

import io.millrace.common.value.CompactMap;
import io.millrace.common.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table's column names, which all its records share. */
final class Columns {
  private final CompactMap.Names names;

  /** An empty name becomes {@code column_3}, and a repeated one {@code name_2}. */
  Columns(List<?> header, int width) {
    List<String> given = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      Object cell = i < header.size() ? header.get(i) : null;
      given.add(cell != null && TableRow.isFilled(cell) ? Values.text(cell) : "");
    }
    Set<String> reserved = new HashSet<>(given);
    Map<String, Integer> repeats = new HashMap<>();
    Set<String> taken = new LinkedHashSet<>();
    for (int i = 0; i < width; i++) {
      String base = given.get(i).isEmpty() ? "column_" + (i + 1) : given.get(i);
      String name = base;
      while (taken.contains(name) || (!name.equals(given.get(i)) && reserved.contains(name))) {
        name = base + "_" + (1 + repeats.merge(base, 1, Integer::sum));
      }
      // A field's name is interned too, so that a look-up compares no characters.
      taken.add(name.intern());
    }
    names = new CompactMap.Names(taken);
  }

  int size() {
    return names.size();
  }

  /** The cells by name. It lacks the columns that they do not reach. */
  Map<String, @Nullable Object> record(List<?> cells) {
    return CompactMap.of(names, cells);
  }
}
