package io.millrace.converter.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import io.millrace.converter.data.FieldException;
import java.io.IOException;
import java.util.BitSet;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;

/** Reads an object into a struct, and skips the fields that its schema lacks. */
final class StructReader implements ValueReader {
  private final Schema schema;
  private final NullPolicy nulls;
  private final Field[] fields;
  private final SerializedString[] names;
  private final ValueReader[] readers;

  StructReader(Schema schema, TypedReaders compiler) {
    this.schema = schema;
    nulls = compiler.nulls();
    fields = schema.fields().toArray(Field[]::new);
    names =
        Stream.of(fields)
            .map(field -> new SerializedString(field.name()))
            .toArray(SerializedString[]::new);
    readers =
        Stream.of(fields).map(field -> compiler.of(field.schema())).toArray(ValueReader[]::new);
  }

  @Override
  public Struct read(JsonParser parser, JsonToken token) throws IOException {
    ScalarReaders.expect(token == JsonToken.START_OBJECT, "an object", parser);
    Struct struct = new Struct(schema);
    // Fields nearly always come in the schema's order, and then a name is only compared as bytes.
    int inOrder = 0;
    while (inOrder < fields.length && parser.nextFieldName(names[inOrder])) {
      readField(parser, struct, inOrder++);
    }
    if (inOrder < fields.length || parser.nextToken() != JsonToken.END_OBJECT) {
      readInAnyOrder(parser, struct, inOrder);
    }
    return struct;
  }

  private void readInAnyOrder(JsonParser parser, Struct struct, int done) throws IOException {
    BitSet seen = new BitSet();
    for (; parser.currentToken() == JsonToken.FIELD_NAME; parser.nextToken()) {
      Field field = schema.field(parser.currentName());
      if (field == null) {
        parser.nextToken();
        parser.skipChildren();
      } else {
        readField(parser, struct, field.index());
        seen.set(field.index());
      }
    }
    for (int i = seen.nextClearBit(done); i < fields.length; i = seen.nextClearBit(i + 1)) {
      try {
        struct.put(fields[i], nulls.forAbsent(fields[i].schema()));
      } catch (DataException e) {
        throw FieldException.inField(fields[i].name(), e);
      }
    }
  }

  private void readField(JsonParser parser, Struct struct, int index) throws IOException {
    try {
      struct.put(fields[index], readers[index].read(parser, parser.nextToken()));
    } catch (DataException | IllegalArgumentException e) {
      throw FieldException.inField(fields[index].name(), e);
    }
  }
}
