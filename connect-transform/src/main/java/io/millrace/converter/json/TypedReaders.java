package io.millrace.converter.json;

import static io.millrace.converter.json.ScalarReaders.expect;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.common.value.FieldException;
import io.millrace.converter.data.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Compiles a schema into a reader, so that no record pays for looking at the schema. */
record TypedReaders(NullPolicy nulls) {
  ValueReader of(@Nullable Schema schema) {
    return schema == null ? ValueReader.SCHEMALESS : orNull(schema, present(schema));
  }

  /** The reader of a value that is not null. */
  ValueReader present(Schema schema) {
    return switch (Kind.of(schema)) {
      case ARRAY -> array(of(schema.valueSchema()));
      case MAP -> map(schema);
      case STRUCT -> new StructReader(schema, this);
      default -> ScalarReaders.of(schema);
    };
  }

  ValueReader orNull(Schema schema, ValueReader present) {
    return (parser, token) ->
        token == JsonToken.VALUE_NULL ? nulls.forNull(schema) : present.read(parser, token);
  }

  private static ValueReader array(ValueReader item) {
    return (parser, start) -> {
      expect(start == JsonToken.START_ARRAY, "a list", parser);
      List<@Nullable Object> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        try {
          items.add(item.read(parser, parser.currentToken()));
        } catch (DataException | IllegalArgumentException e) {
          throw FieldException.atIndex(items.size(), e);
        }
      }
      return items;
    };
  }

  private ValueReader map(Schema schema) {
    ValueReader value = of(schema.valueSchema());
    if (!SchemaJson.hasTextKeys(schema)) {
      return pairs(of(schema.keySchema()), value);
    }
    return (parser, start) -> {
      expect(start == JsonToken.START_OBJECT, "an object", parser);
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        try {
          entries.put(name, value.read(parser, parser.nextToken()));
        } catch (DataException | IllegalArgumentException e) {
          throw FieldException.in(name, e);
        }
      }
      return entries;
    };
  }

  private static ValueReader pairs(ValueReader key, ValueReader value) {
    return (parser, start) -> {
      expect(start == JsonToken.START_ARRAY, "a list of [key, value] pairs", parser);
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        expect(parser.currentToken() == JsonToken.START_ARRAY, "a [key, value] pair", parser);
        entries.put(
            key.read(parser, inPair(parser, false)), value.read(parser, inPair(parser, false)));
        inPair(parser, true);
      }
      return entries;
    };
  }

  private static JsonToken inPair(JsonParser parser, boolean atEnd) throws IOException {
    JsonToken token = parser.nextToken();
    if ((token == JsonToken.END_ARRAY) != atEnd) {
      throw new DataException("a map's entry must be a list of one key and one value");
    }
    return token;
  }
}
