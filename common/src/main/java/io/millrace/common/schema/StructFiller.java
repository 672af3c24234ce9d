package io.millrace.common.schema;

import io.millrace.common.value.Tokens;
import java.util.List;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Fills the structs of one value. {@link Struct#put} checks all that lies below a field, so filling
 * from the inside out would check the innermost struct once for each level. An optional struct
 * therefore waits, and is put in from the outside in. Connect still checks every value.
 */
public final class StructFiller {
  private record Waiting(Struct owner, Field field, Struct value, @Nullable Waiting earlier) {}

  private @Nullable Waiting latest;
  private long cells;

  /**
   * The field to pass for values that are known to be of its type. A scalar's has no name, since
   * Connect builds the words of an error from that before it knows whether there is one.
   */
  public static Field slot(Field field) {
    Schema schema = field.schema();
    return schema.type().isPrimitive() ? new Field(null, field.index(), schema) : field;
  }

  public static Field[] slots(List<Field> fields) {
    return fields.stream().map(StructFiller::slot).toArray(Field[]::new);
  }

  /** An object that lacks most of its schema's fields takes far more room as a struct. */
  Struct create(Schema schema, int fields) {
    cells += fields;
    Tokens.check(cells);
    return new Struct(schema);
  }

  public void put(Struct owner, Field slot, @Nullable Object value) {
    if (value instanceof Struct struct && slot.schema().isOptional()) {
      latest = new Waiting(owner, slot, struct, latest);
    } else {
      owner.put(slot, value);
    }
  }

  /** Completes the structs. None may be read or hashed before. */
  public void finish() {
    for (; latest != null; latest = latest.earlier()) {
      latest.owner().put(latest.field(), latest.value());
    }
  }
}
