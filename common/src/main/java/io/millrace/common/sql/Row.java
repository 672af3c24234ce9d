package io.millrace.common.sql;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One change of a table, as values to bind by column. An absent column is left alone. */
public final class Row {
  /** What is done with a row. */
  public enum Action {
    INSERT,
    UPSERT,
    UPDATE,
    /** An insert, unless the key exists. */
    IGNORE,
    DELETE
  }

  private final Action action;
  private final BitSet present;
  private final @Nullable Object[] values;

  public Row(Table table, Action action) {
    this(action, new BitSet(table.columns().size()), new Object[table.columns().size()]);
  }

  private Row(Action action, BitSet present, @Nullable Object[] values) {
    this.action = action;
    this.present = present;
    this.values = values;
  }

  /** {@code value} is what the column's mapping gave. */
  public void set(int column, @Nullable Object value) {
    present.set(column);
    values[column] = value;
  }

  public Row copy() {
    return new Row(action, (BitSet) present.clone(), values.clone());
  }

  public boolean has(int column) {
    return present.get(column);
  }

  public @Nullable Object get(int column) {
    return values[column];
  }

  public boolean isEmpty() {
    return present.isEmpty();
  }

  Action action() {
    return action;
  }

  BitSet present() {
    return present;
  }

  /** The values of a key's columns, in a form that can be compared and hashed. */
  public Object key(List<Integer> columns) {
    return columns.size() == 1
        ? comparable(columns.get(0))
        : columns.stream().map(this::comparable).toList();
  }

  /** Roughly how many bytes the row takes in a statement. */
  long size() {
    long bytes = 0;
    for (Object value : values) {
      bytes += 16;
      if (value instanceof String text) {
        bytes += text.length();
      } else if (value instanceof byte[] raw) {
        bytes += raw.length;
      }
    }
    return bytes;
  }

  private Object comparable(int column) {
    Object value = requireNonNull(values[column]);
    if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros();
    }
    return value instanceof byte[] raw ? ByteBuffer.wrap(raw) : value;
  }
}
