package io.millrace.sink.database;

import io.millrace.common.sql.Insert;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Cuts rows into as few statements as keep the effect of writing them one by one. */
final class Inserts {
  private Inserts() {}

  /** A statement takes neighbours that set the same columns, and each key once. */
  static List<Insert> of(List<Row> rows) {
    List<Insert> inserts = new ArrayList<>();
    Set<List<@Nullable Object>> keys = new HashSet<>();
    List<List<@Nullable Object>> values = new ArrayList<>();
    Row first = null;
    for (Row row : rows) {
      Target target = row.target();
      List<@Nullable Object> key = row.key();
      if (first == null
          || first.target() != target
          || !first.present().equals(row.present())
          || (!key.isEmpty() && !keys.add(key))) {
        first = row;
        keys = new HashSet<>(List.of(key));
        values = new ArrayList<>();
        inserts.add(
            new Insert(
                target.table(), row.present().stream().boxed().toList(), target.key(), values));
      }
      values.add(row.values());
    }
    return inserts;
  }
}
