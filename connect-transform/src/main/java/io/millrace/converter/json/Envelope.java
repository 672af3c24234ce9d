package io.millrace.converter.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import org.apache.kafka.connect.errors.DataException;

/** Where the two parts of {@code {"schema": ..., "payload": ...}} lie in a record's bytes. */
record Envelope(Span schema, Span payload) {
  static Envelope locate(byte[] json) throws IOException {
    try (JsonParser parser = ValueReader.PARSERS.createParser(json)) {
      Span schema = null;
      Span payload = null;
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw notAnEnvelope();
      }
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        if (schema == null && name.equals("schema")) {
          schema = skipValue(parser);
        } else if (payload == null && name.equals("payload")) {
          payload = skipValue(parser);
        } else {
          throw notAnEnvelope();
        }
      }
      if (schema == null || payload == null || parser.nextToken() != null) {
        throw notAnEnvelope();
      }
      return new Envelope(schema, payload);
    }
  }

  private static Span skipValue(JsonParser parser) throws IOException {
    parser.nextToken();
    int from = (int) parser.currentTokenLocation().getByteOffset();
    if (from < 0) {
      throw new DataException("An envelope must be in UTF-8");
    }
    parser.skipChildren().finishToken();
    return new Span(from, (int) parser.currentLocation().getByteOffset());
  }

  private static DataException notAnEnvelope() {
    return new DataException(
        "With schemas.enable=true a record must be an object of 'schema' and 'payload' alone."
            + " To read plain JSON, set schemas.enable=false or give its schema in schema.content");
  }

  record Span(int from, int to) {}
}
