package io.millrace.converter.avro;

import io.millrace.common.value.FieldException;
import io.millrace.converter.data.Kind;
import io.millrace.converter.data.Nesting;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.avro.io.Encoder;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** A map, or an array of records of a key and a value: in binary the two are the same. */
record MapCodec(Codec keys, Codec values) implements Codec {
  @Override
  public Object read(AvroInput in, @Nullable Schema connect) throws IOException {
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    in.eachItem(
        () -> {
          Object key = keys.read(in, connect == null ? null : connect.keySchema());
          if (!(key instanceof String)) {
            // It is about to be hashed.
            in.filler().finish();
          }
          try {
            entries.put(key, values.read(in, connect == null ? null : connect.valueSchema()));
          } catch (RuntimeException e) {
            throw FieldException.in(key, e);
          }
        });
    return entries;
  }

  @Override
  public void write(Encoder out, @Nullable Object value, int depth) throws IOException {
    if (!(value instanceof Map<?, ?> entries)) {
      throw Kind.MAP.mismatch(value);
    }
    int inner = Nesting.deeper(depth);
    out.writeMapStart();
    out.setItemCount(entries.size());
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      out.startItem();
      try {
        keys.write(out, entry.getKey(), inner);
        values.write(out, entry.getValue(), inner);
      } catch (RuntimeException e) {
        throw FieldException.in(entry.getKey(), e);
      }
    }
    out.writeMapEnd();
  }

  @Override
  public Fit fit(Object value) {
    return value instanceof Map ? Fit.EXACT : Fit.NONE;
  }
}
