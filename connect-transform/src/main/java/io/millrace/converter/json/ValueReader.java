package io.millrace.converter.json;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.millrace.common.value.JsonReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one JSON value as Connect data. */
interface ValueReader {
  ValueReader SCHEMALESS = JsonReader.DECIMALS::value;

  // Kafka's converter takes 007 as a number.
  JsonFactory PARSERS =
      JsonReader.FACTORY.rebuild().enable(JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS).build();

  /** Reads the value that begins with the parser's current {@code token}. */
  @Nullable Object read(JsonParser parser, JsonToken token) throws IOException;

  /** Reads a range of bytes that holds one value; a blank one counts as null. */
  default @Nullable Object read(byte[] json, int from, int to) throws IOException {
    try (JsonParser parser = PARSERS.createParser(json, from, to - from)) {
      Object value = read(parser, requireNonNullElse(parser.nextToken(), JsonToken.VALUE_NULL));
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "More text follows the JSON value");
      }
      return value;
    }
  }
}
