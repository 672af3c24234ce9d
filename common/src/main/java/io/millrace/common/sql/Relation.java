package io.millrace.common.sql;

import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * A table or a view that the user may read.
 *
 * @param name with its schema, which in MySQL is the database
 * @param isAtHand whether the connection finds it without its schema
 */
public record Relation(TableName name, boolean isAtHand, Kind kind) {
  /** What stands behind the name. */
  public enum Kind {
    TABLE,
    VIEW,
    /** A table whose rows are also those of another. */
    PARTITION
  }

  /**
   * What topics, offsets and messages call it: its name, behind its schema only if it needs that.
   */
  public String label() {
    return isAtHand ? name.name() : name.toString();
  }

  /** Reads the columns schema, name, whether it is at hand, and kind. */
  public static Relation read(ResultSet row) throws SQLException {
    return new Relation(
        new TableName(row.getString(1), row.getString(2)),
        row.getBoolean(3),
        Kind.valueOf(row.getString(4)));
  }
}
