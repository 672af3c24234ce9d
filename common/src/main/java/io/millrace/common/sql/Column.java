package io.millrace.common.sql;

import io.millrace.common.sql.type.ColumnType;

/** A column as the database describes it. */
public record Column(String name, ColumnType type, boolean nullable, Fill fill) {
  /** What the database does for a row that is inserted without this column. */
  public enum Fill {
    NONE,
    DEFAULT,
    /** It takes the next number; an insert may give another, but no update can. */
    IDENTITY,
    /** It works the value out, so that the column is never written. */
    COMPUTED
  }

  boolean isRequired() {
    return !nullable && fill == Fill.NONE;
  }
}
