package io.millrace.converter.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;

/**
 * A growing buffer of JSON. It spells everything as Jackson's generator does, byte for byte, and is
 * faster because it keeps no record of where in the document it is.
 */
final class JsonOutput {
  private static final byte[] NULL = "null".getBytes(UTF_8);
  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);
  private static final int LONGEST_NUMBER = 24;
  private static final int BULK_TEXT = 24;
  private static final int FOUR_PLACES = 10_000;
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private byte[] buffer = new byte[1024];
  private int size;

  int capacity() {
    return buffer.length;
  }

  /** Returns what was written, and starts afresh. */
  byte[] drain() {
    byte[] json = Arrays.copyOf(buffer, size);
    size = 0;
    return json;
  }

  void raw(char symbol) {
    reserve(1);
    buffer[size++] = (byte) symbol;
  }

  void raw(byte[] json) {
    reserve(json.length);
    System.arraycopy(json, 0, buffer, size, json.length);
    size += json.length;
  }

  void raw(String json) {
    raw(json.getBytes(UTF_8));
  }

  /** Goes before each member of an object or a list, and writes a comma unless it is the first. */
  void separate() {
    byte last = buffer[size - 1];
    if (last != '{' && last != '[') {
      raw(',');
    }
  }

  void nothing() {
    raw(NULL);
  }

  void flag(boolean flag) {
    raw(flag ? TRUE : FALSE);
  }

  void whole(long number) {
    reserve(LONGEST_NUMBER);
    size = NumberOutput.outputLong(number, buffer, size);
  }

  void float32(float number) {
    floating(Float.isFinite(number), Float.toString(number));
  }

  void float64(double number) {
    // Double.toString is slow. In this range it writes no exponent, so an amount is just its
    // digits.
    double magnitude = Math.abs(number);
    long scaled = Math.round(magnitude * FOUR_PLACES);
    if (magnitude < 1e-3 || magnitude >= 1e7 || (double) scaled / FOUR_PLACES != magnitude) {
      floating(Double.isFinite(number), Double.toString(number));
      return;
    }
    if (number < 0) {
      raw('-');
    }
    whole(scaled / FOUR_PLACES);
    int point = size;
    // The leading 1 keeps the fraction's zeros, and then gives its place to the point.
    whole(FOUR_PLACES + scaled % FOUR_PLACES);
    buffer[point] = '.';
    while (size > point + 2 && buffer[size - 1] == '0') {
      size--;
    }
  }

  void base64(byte[] bytes) {
    raw('"');
    raw(Base64.getEncoder().encode(bytes));
    raw('"');
  }

  void text(String text) {
    if (text.length() >= BULK_TEXT) {
      // The JDK encodes in bulk, but turns half a surrogate pair into a question mark.
      byte[] encoded = text.getBytes(UTF_8);
      if (PlainAscii.end(encoded, 0) == encoded.length && text.indexOf('?') < 0) {
        raw('"');
        raw(encoded);
        raw('"');
        return;
      }
    }
    textByCharacter(text);
  }

  private void textByCharacter(String text) {
    int length = text.length();
    reserve(length + 2);
    byte[] bytes = buffer;
    int start = size + 1;
    bytes[size] = '"';
    int plain = 0;
    for (; plain < length; plain++) {
      char unit = text.charAt(plain);
      if (!PlainAscii.includes(unit)) {
        break;
      }
      bytes[start + plain] = (byte) unit;
    }
    size = start + plain;
    for (int i = plain; i < length; i++) {
      character(text.charAt(i));
    }
    raw('"');
  }

  private void character(char unit) {
    if (PlainAscii.includes(unit)) {
      raw(unit);
    } else if (unit < 0x80 || Character.isSurrogate(unit)) {
      escape(unit);
    } else {
      if (unit < 0x800) {
        raw((char) (0xC0 | unit >> 6));
      } else {
        raw((char) (0xE0 | unit >> 12));
        raw((char) (0x80 | (unit >> 6 & 0x3F)));
      }
      raw((char) (0x80 | (unit & 0x3F)));
    }
  }

  private void escape(char unit) {
    raw('\\');
    int known = "\"\\\b\t\n\f\r".indexOf(unit);
    if (known >= 0) {
      raw("\"\\btnfr".charAt(known));
    } else {
      raw('u');
      raw(HEX.toHexDigits(unit));
    }
  }

  private void floating(boolean finite, String digits) {
    if (finite) {
      raw(digits);
    } else {
      text(digits);
    }
  }

  private void reserve(int bytes) {
    if (bytes > buffer.length - size) {
      buffer = Arrays.copyOf(buffer, Math.max(Math.addExact(size, bytes), 2 * buffer.length));
    }
  }
}
