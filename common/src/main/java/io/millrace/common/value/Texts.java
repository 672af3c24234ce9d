package io.millrace.common.value;

import org.jspecify.annotations.Nullable;

/** Text as people type it, with stray spaces and in any case. */
public final class Texts {
  private Texts() {}

  /** Unlike {@link String#strip}, also removes the invisible spaces of spreadsheets and the web. */
  public static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  /** Whether the value is text that holds nothing but spaces, as an empty cell does. */
  public static boolean isBlank(@Nullable Object value) {
    return value instanceof String text && trim(text).isEmpty();
  }

  private static boolean isSpace(char c) {
    if (c > ' ' && c < 0x80) {
      return false;
    }
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == 0x200B || c == 0xFEFF;
  }
}
