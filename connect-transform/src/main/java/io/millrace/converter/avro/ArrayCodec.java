package io.millrace.converter.avro;

import io.millrace.common.value.FieldException;
import io.millrace.converter.data.Kind;
import io.millrace.converter.data.Nesting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.avro.io.Encoder;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** An array, as a list. */
record ArrayCodec(Codec item) implements Codec {
  @Override
  public Object read(AvroInput in, @Nullable Schema connect) throws IOException {
    Schema itemSchema = connect == null ? null : connect.valueSchema();
    List<@Nullable Object> items = new ArrayList<>();
    in.eachItem(
        () -> {
          try {
            items.add(item.read(in, itemSchema));
          } catch (RuntimeException e) {
            throw FieldException.atIndex(items.size(), e);
          }
        });
    return items;
  }

  @Override
  public void write(Encoder out, @Nullable Object value, int depth) throws IOException {
    if (!(value instanceof Collection<?> items)) {
      throw Kind.ARRAY.mismatch(value);
    }
    int inner = Nesting.deeper(depth);
    out.writeArrayStart();
    out.setItemCount(items.size());
    int index = 0;
    for (Object element : items) {
      out.startItem();
      try {
        item.write(out, element, inner);
      } catch (RuntimeException e) {
        throw FieldException.atIndex(index, e);
      }
      index++;
    }
    out.writeArrayEnd();
  }

  @Override
  public Fit fit(Object value) {
    return value instanceof Collection ? Fit.EXACT : Fit.NONE;
  }
}
