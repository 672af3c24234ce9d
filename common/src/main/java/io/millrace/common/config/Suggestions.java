package io.millrace.common.config;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.TreeSet;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Words the hint that follows "unknown ...". */
public final class Suggestions {
  private static final int LONGEST_LIST = 12;
  private static final int LONGEST_COMPARED = 100;

  private Suggestions() {}

  /** The nearest valid name; where none is near and they are few, all of them. */
  public static String hint(String given, Collection<String> valid) {
    if (valid.isEmpty()) {
      return "there are none";
    }
    String typed = given.substring(0, Math.min(given.length(), LONGEST_COMPARED));
    String nearest =
        Collections.min(
            new TreeSet<>(valid), Comparator.comparingInt(name -> distance(typed, name)));
    if (valid.size() > LONGEST_LIST
        || distance(typed, nearest) <= Math.max(2, typed.length() / 3)) {
      return "did you mean '" + nearest + "'?";
    }
    return "expected one of " + String.join(", ", new TreeSet<>(valid));
  }

  private static int distance(String left, String right) {
    return new DamerauLevenshteinDistance()
        .apply(left.toLowerCase(Locale.ROOT), right.toLowerCase(Locale.ROOT));
  }
}
