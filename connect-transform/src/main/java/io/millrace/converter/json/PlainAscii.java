package io.millrace.converter.json;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The characters that stand for themselves, as one byte, inside a JSON string. */
final class PlainAscii {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final boolean[] PLAIN = new boolean[0x80];

  static {
    Arrays.fill(PLAIN, ' ', PLAIN.length, true);
    PLAIN['"'] = false;
    PLAIN['\\'] = false;
  }

  private PlainAscii() {}

  static boolean includes(char unit) {
    return unit < PLAIN.length && PLAIN[unit];
  }

  /** Eight bytes, the first of them lowest. */
  static long word(byte[] bytes, int index) {
    return (long) WORDS.get(bytes, index);
  }

  @SuppressWarnings("deprecation") // Right for ASCII, and it looks up no charset.
  static String text(byte[] bytes, int from, int to) {
    return new String(bytes, 0, from, to - from);
  }

  /** The index of the first byte from {@code from} on that is not plain, or the array's length. */
  static int end(byte[] bytes, int from) {
    int index = from;
    for (; index <= bytes.length - Long.BYTES; index += Long.BYTES) {
      // Eight at a time: a subtraction sets the top bit of the first byte that is too small for it.
      long word = word(bytes, index);
      long control = word - ' ' * EACH_BYTE;
      long quote = (word ^ '"' * EACH_BYTE) - EACH_BYTE;
      long backslash = (word ^ '\\' * EACH_BYTE) - EACH_BYTE;
      long found = (word | control | quote | backslash) & (EACH_BYTE << 7);
      if (found != 0) {
        return index + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    while (index < bytes.length && includes((char) bytes[index])) {
      index++;
    }
    return index;
  }
}
