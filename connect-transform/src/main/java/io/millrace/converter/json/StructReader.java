package io.millrace.converter.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import io.millrace.common.schema.StructFiller;
import io.millrace.common.value.FieldException;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Reads an object into a struct, and skips the fields that its schema lacks. */
final class StructReader implements ValueReader {
  private final Schema schema;
  private final NullPolicy nulls;
  private final Field[] fields;
  private final Field[] slots;
  private final SerializedString[] names;
  private final ValueReader[] readers;
  private final @Nullable StructReader[] nested;

  StructReader(Schema schema, TypedReaders compiler) {
    this.schema = schema;
    nulls = compiler.nulls();
    fields = schema.fields().toArray(Field[]::new);
    slots = StructFiller.slots(List.of(fields));
    names =
        Stream.of(fields)
            .map(field -> new SerializedString(field.name()))
            .toArray(SerializedString[]::new);
    readers = new ValueReader[fields.length];
    nested = new StructReader[fields.length];
    for (Field field : fields) {
      ValueReader present = compiler.present(field.schema());
      readers[field.index()] = compiler.orNull(field.schema(), present);
      nested[field.index()] = present instanceof StructReader inner ? inner : null;
    }
  }

  @Override
  public Struct read(JsonParser parser, JsonToken token) throws IOException {
    StructFiller filler = new StructFiller();
    Struct struct = read(parser, token, filler);
    filler.finish();
    return struct;
  }

  private Struct read(JsonParser parser, JsonToken token, StructFiller filler) throws IOException {
    ScalarReaders.expect(token == JsonToken.START_OBJECT, "an object", parser);
    Struct struct = new Struct(schema);
    // Fields nearly always come in the schema's order, and then a name is only compared as bytes.
    int inOrder = 0;
    while (inOrder < fields.length && parser.nextFieldName(names[inOrder])) {
      readField(parser, filler, struct, inOrder++);
    }
    if (inOrder < fields.length || parser.nextToken() != JsonToken.END_OBJECT) {
      readInAnyOrder(parser, filler, struct, inOrder);
    }
    return struct;
  }

  private void readInAnyOrder(JsonParser parser, StructFiller filler, Struct struct, int done)
      throws IOException {
    BitSet seen = new BitSet();
    for (; parser.currentToken() == JsonToken.FIELD_NAME; parser.nextToken()) {
      Field field = schema.field(parser.currentName());
      if (field == null) {
        parser.nextToken();
        parser.skipChildren();
      } else {
        readField(parser, filler, struct, field.index());
        seen.set(field.index());
      }
    }
    for (int i = seen.nextClearBit(done); i < fields.length; i = seen.nextClearBit(i + 1)) {
      try {
        struct.put(fields[i], nulls.forAbsent(fields[i].schema()));
      } catch (DataException e) {
        throw FieldException.in(fields[i].name(), e);
      }
    }
  }

  private void readField(JsonParser parser, StructFiller filler, Struct struct, int index)
      throws IOException {
    try {
      JsonToken token = parser.nextToken();
      StructReader inner = token == JsonToken.START_OBJECT ? nested[index] : null;
      filler.put(
          struct,
          slots[index],
          inner != null ? inner.read(parser, token, filler) : readers[index].read(parser, token));
    } catch (DataException | IllegalArgumentException e) {
      throw FieldException.in(fields[index].name(), e);
    }
  }
}
