package io.millrace.converter.json;

import io.millrace.common.value.CompactMap;
import io.millrace.common.value.FieldException;
import io.millrace.common.value.JsonOutput;
import io.millrace.common.value.JsonReader;
import io.millrace.common.value.Values;
import io.millrace.converter.data.Nesting;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Writes a value by its class alone. There is one writer for each level of nesting. */
final class SchemalessWriter implements ValueWriter {
  private static final List<SchemalessWriter> BY_DEPTH =
      IntStream.rangeClosed(0, JsonReader.MAX_DEPTH).mapToObj(SchemalessWriter::new).toList();

  private final int depth;

  private SchemalessWriter(int depth) {
    this.depth = depth;
  }

  static SchemalessWriter at(int depth) {
    return BY_DEPTH.get(depth);
  }

  @Override
  public void write(JsonOutput out, @Nullable Object value) {
    if (value instanceof String text) {
      out.text(text);
    } else if (value instanceof Long number) {
      out.whole(number);
    } else if (value instanceof Integer number) {
      out.whole(number);
    } else if (value instanceof Double number) {
      out.float64(number);
    } else if (value instanceof Boolean flag) {
      out.flag(flag);
    } else if (value == null) {
      out.nothing();
    } else if (value instanceof CompactMap fields) {
      object(out, fields);
    } else if (value instanceof Map<?, ?> entries) {
      map(out, entries);
    } else if (value instanceof Collection<?> items) {
      Containers.list(out, items, inner());
    } else if (value instanceof Struct struct) {
      object(out, Values.fields(struct));
    } else if (value instanceof Typed typed) {
      typed.writer().write(out, typed.value());
    } else if (value instanceof Float number) {
      out.float32(number);
    } else if (value instanceof BigDecimal
        || value instanceof BigInteger
        || value instanceof Short
        || value instanceof Byte) {
      out.raw(Values.text(value));
    } else {
      out.text(Values.text(value));
    }
  }

  private void map(JsonOutput out, Map<?, ?> entries) {
    SchemalessWriter inner = inner();
    for (Object key : entries.keySet()) {
      if (!(key instanceof String)) {
        Containers.pairs(out, entries, inner.inner(), inner.inner());
        return;
      }
    }
    object(out, entries);
  }

  private void object(JsonOutput out, Map<?, ?> fields) {
    // Not through Containers, whose calls of other writers are too varied to be inlined.
    SchemalessWriter inner = inner();
    out.raw('{');
    for (Map.Entry<?, ?> field : fields.entrySet()) {
      out.name((String) field.getKey());
      try {
        inner.write(out, field.getValue());
      } catch (DataException | FieldException e) {
        throw FieldException.in(field.getKey(), e);
      }
    }
    out.raw('}');
  }

  private SchemalessWriter inner() {
    return at(Nesting.deeper(depth));
  }

  /** A value within a schemaless one that brings its own writer. */
  record Typed(ValueWriter writer, @Nullable Object value) {}
}
