package io.millrace.converter.json;

import io.millrace.common.value.FieldException;
import io.millrace.common.value.JsonOutput;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.connect.errors.DataException;

/** Writes lists and maps, given a writer for what they hold. */
final class Containers {
  private Containers() {}

  static void list(JsonOutput out, Collection<?> items, ValueWriter writer) {
    out.raw('[');
    int index = 0;
    for (Object item : items) {
      out.separate();
      try {
        writer.write(out, item);
      } catch (DataException | FieldException e) {
        throw FieldException.atIndex(index, e);
      }
      index++;
    }
    out.raw(']');
  }

  static void object(JsonOutput out, Map<?, ?> entries, ValueWriter keys, ValueWriter values) {
    out.raw('{');
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      out.separate();
      entry(out, entry, keys, ':', values);
    }
    out.raw('}');
  }

  static void pairs(JsonOutput out, Map<?, ?> entries, ValueWriter keys, ValueWriter values) {
    out.raw('[');
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      out.separate();
      out.raw('[');
      entry(out, entry, keys, ',', values);
      out.raw(']');
    }
    out.raw(']');
  }

  private static void entry(
      JsonOutput out, Map.Entry<?, ?> entry, ValueWriter keys, char between, ValueWriter values) {
    try {
      keys.write(out, entry.getKey());
      out.raw(between);
      values.write(out, entry.getValue());
    } catch (DataException | FieldException e) {
      throw FieldException.in(entry.getKey(), e);
    }
  }
}
