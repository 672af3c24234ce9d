package io.millrace.common.sql.mysql;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.common.sql.type.Exact;
import io.millrace.common.value.JsonReader;
import java.io.IOException;
import java.math.BigInteger;

/** MySQL keeps a number in a document as a 64-bit integer or float, and would round any other. */
final class MySqlJson {
  private MySqlJson() {}

  static String exact(Object value) {
    String json = Exact.json(value);
    try (JsonParser parser = JsonReader.FACTORY.createParser(json)) {
      while (parser.nextToken() != null) {
        if (parser.currentToken().isNumeric() && !isJsonInteger(parser)) {
          Exact.float64(parser.getDecimalValue());
        }
      }
    } catch (IOException e) {
      throw new IllegalArgumentException("the document cannot be read: " + e.getMessage(), e);
    }
    return json;
  }

  private static boolean isJsonInteger(JsonParser parser) throws IOException {
    if (parser.currentToken() != JsonToken.VALUE_NUMBER_INT) {
      return false;
    }
    BigInteger number = parser.getBigIntegerValue();
    return number.bitLength() <= (number.signum() < 0 ? Long.SIZE - 1 : Long.SIZE);
  }
}
