package io.millrace.common.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a table asks of its rows beyond their types. That decides how many may be written at once.
 *
 * @param uniqueKeys the columns of each unique index; none for one that has an expression, a prefix
 *     or a condition
 * @param checked whether a row of valid values may still be refused: by a check, a foreign key or
 *     the lack of a partition
 */
public record Constraints(List<Set<String>> uniqueKeys, boolean checked, Coupling coupling) {
  /** How far the write of one row can affect that of another. */
  public enum Coupling {
    /** Not at all, so rows of different keys may be written in any order. */
    NONE,
    /** A statement may take many rows if it applies them in their order. */
    ORDERED,
    /** Triggers and the like can tell one statement from several. */
    ROW_BY_ROW
  }

  /** One column of a unique index; null where it is more than a plain column. */
  public record IndexPart(String index, @Nullable String column) {
    public static IndexPart read(ResultSet row) throws SQLException {
      return new IndexPart(row.getString(1), row.getString(2));
    }
  }

  public static List<Set<String>> uniqueKeys(List<IndexPart> parts) {
    Map<String, Set<String>> keys = new HashMap<>();
    for (IndexPart part : parts) {
      Set<String> columns = keys.computeIfAbsent(part.index, index -> new HashSet<>());
      if (part.column != null) {
        columns.add(part.column);
      }
    }
    parts.stream()
        .filter(part -> part.column == null)
        .forEach(part -> keys.put(part.index, Set.of()));
    return List.copyOf(keys.values());
  }
}
