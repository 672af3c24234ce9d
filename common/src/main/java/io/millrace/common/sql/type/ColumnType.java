package io.millrace.common.sql.type;

/**
 * A type of column, and how values get into it.
 *
 * @param name its SQL name, without a length or a precision
 */
public record ColumnType(String name, ColumnMapping mapping, Insight insight) {
  /** How much the mapping knows of what the database will make of a value. */
  public enum Insight {
    /** The database may refuse what the mapping gives. */
    NONE,
    /** The database takes whatever the mapping gives. */
    VALIDITY,
    /** It also finds two of those values equal only if Java does. */
    EQUALITY
  }

  public boolean holdsJson() {
    return name.equalsIgnoreCase("json") || name.equalsIgnoreCase("jsonb");
  }

  public boolean holdsJsonArrays() {
    return name.equals("json[]") || name.equals("jsonb[]");
  }

  public static ColumnType opaque(String name, ColumnMapping mapping) {
    return new ColumnType(name, mapping, Insight.NONE);
  }

  public static ColumnType checked(String name, ColumnMapping mapping) {
    return new ColumnType(name, mapping, Insight.VALIDITY);
  }

  public static ColumnType comparable(String name, ColumnMapping mapping) {
    return new ColumnType(name, mapping, Insight.EQUALITY);
  }
}
