package io.millrace.sink.database;

import io.millrace.common.sql.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** A record as values to bind, by column. A column outside {@code present} is left alone. */
final class Row {
  private final Target target;
  private final BitSet present;
  private final List<@Nullable Object> values;

  Row(Target target) {
    this.target = target;
    this.present = new BitSet(target.table().columns().size());
    this.values = Arrays.<@Nullable Object>asList(new Object[target.table().columns().size()]);
  }

  void set(int index, @Nullable Object value) {
    Column column = target.table().columns().get(index);
    if (column.computed()) {
      return;
    }
    present.set(index);
    try {
      values.set(index, value == null ? null : column.mapping().bind(value));
    } catch (IllegalArgumentException | DataException e) {
      throw new IllegalArgumentException(
          "column " + column.name() + " of " + target.table().name() + ": " + e.getMessage(), e);
    }
  }

  Target target() {
    return target;
  }

  BitSet present() {
    return present;
  }

  List<@Nullable Object> values() {
    return values;
  }

  /** The values of the key's columns, for comparing with another row's. */
  List<@Nullable Object> key() {
    List<@Nullable Object> key = new ArrayList<>(target.key().size());
    target.key().forEach(index -> key.add(values.get(index)));
    return key;
  }
}
