package io.millrace.common.sql.type;

/**
 * From SQL's text for times to ISO 8601, with seconds and without trailing zeros in their fraction.
 * Nothing is parsed, so that no zone or calendar has a say and a zero date stays what it is.
 */
public final class SqlTimes {
  private static final int DATE_LENGTH = "2026-12-31".length();

  private SqlTimes() {}

  static String time(String text) {
    return text.substring(0, withoutZeros(text, text.length()));
  }

  static String zonedTime(String text) {
    return text.matches(".*[+-]\\d\\d") ? text + ":00" : text;
  }

  /** Takes a time in UTC. What ISO 8601 has no plain form for, such as infinity, stays as it is. */
  public static String timestamp(String text, String zone) {
    if (text.length() <= DATE_LENGTH || text.charAt(DATE_LENGTH) != ' ' || text.endsWith("BC")) {
      return text;
    }
    int end = withoutZeros(text, text.length() - (text.endsWith("+00") ? "+00".length() : 0));
    return text.substring(0, DATE_LENGTH) + 'T' + text.substring(DATE_LENGTH + 1, end) + zone;
  }

  private static int withoutZeros(String text, int length) {
    int point = text.indexOf('.');
    int end = length;
    while (point >= 0 && end > point && (end - 1 == point || text.charAt(end - 1) == '0')) {
      end--;
    }
    return end;
  }
}
