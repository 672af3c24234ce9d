package io.millrace.common.sql.settings;

import io.millrace.common.config.Suggestions;
import io.millrace.common.sql.Relation;
import io.millrace.common.sql.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The setting {@code tables}: names and patterns, each {@code table} or {@code schema.table}. A
 * {@code *} stands for any text, and an entry that begins with {@code !} leaves tables out.
 */
public final class TablePatterns {
  public static final String SETTING = "tables";

  private final List<TableName> included = new ArrayList<>();
  private final List<TableName> excluded = new ArrayList<>();

  /** Throws {@link IllegalArgumentException} for a malformed list. */
  public TablePatterns(String list) {
    for (String entry : list.split(",", -1)) {
      String text = entry.strip();
      boolean excludes = text.startsWith("!");
      (excludes ? excluded : included).add(TableName.parse(text.substring(excludes ? 1 : 0)));
    }
    if (included.isEmpty()) {
      throw new IllegalArgumentException("it only leaves tables out; add * for all others");
    }
  }

  /** The entries as they are written, unless one is a pattern. */
  public Optional<List<String>> names() {
    return hasPatterns()
        ? Optional.empty()
        : Optional.of(included.stream().map(TableName::toString).toList());
  }

  /** Whether a table that is created later may match. */
  public boolean hasPatterns() {
    return included.stream().anyMatch(TablePatterns::isPattern);
  }

  /**
   * The chosen ones, in the order of their labels. A pattern ignores letter case and passes over
   * partitions. Throws {@link IllegalArgumentException} for a plain name that is not there.
   */
  public List<Relation> choose(List<Relation> all) {
    return included.stream()
        .flatMap(
            entry ->
                isPattern(entry)
                    ? matching(entry, all).filter(found -> found.kind() != Relation.Kind.PARTITION)
                    : Stream.of(named(entry, all)))
        .filter(found -> excluded.stream().noneMatch(entry -> matches(entry, found)))
        .distinct()
        .sorted(Comparator.comparing(Relation::label))
        .toList();
  }

  /** The relation of this name, else the only one that differs in letter case. */
  public static Relation named(TableName name, List<Relation> all) {
    List<Relation> similar = matching(name, all).toList();
    List<Relation> exact =
        similar.stream()
            .filter(found -> found.name().equals(name) || found.label().equals(name.toString()))
            .toList();
    List<Relation> best = exact.isEmpty() ? similar : exact;
    if (best.size() != 1) {
      throw new IllegalArgumentException(
          "there is no table or view '%s' that this user may read; %s"
              .formatted(
                  name,
                  Suggestions.hint(name.toString(), all.stream().map(Relation::label).toList())));
    }
    return best.get(0);
  }

  private static Stream<Relation> matching(TableName entry, List<Relation> all) {
    return all.stream().filter(found -> matches(entry, found));
  }

  private static boolean matches(TableName entry, Relation relation) {
    return fits(entry.name(), relation.name().name())
        && (entry.schema() == null
            ? relation.isAtHand()
            : fits(entry.schema(), String.valueOf(relation.name().schema())));
  }

  private static boolean fits(String pattern, String name) {
    String[] parts = pattern.toLowerCase(Locale.ROOT).split("\\*", -1);
    String text = name.toLowerCase(Locale.ROOT);
    if (parts.length == 1 || !text.startsWith(parts[0])) {
      return text.equals(parts[0]);
    }
    int reached = parts[0].length();
    for (int i = 1; i < parts.length - 1; i++) {
      int found = text.indexOf(parts[i], reached);
      if (found < 0) {
        return false;
      }
      reached = found + parts[i].length();
    }
    return text.substring(reached).endsWith(parts[parts.length - 1]);
  }

  private static boolean isPattern(TableName entry) {
    return entry.toString().contains("*");
  }
}
