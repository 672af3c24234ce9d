package io.millrace.common.sql.type;

import org.jspecify.annotations.Nullable;

/** Turns a plain value into what the driver binds for one type of column. */
public interface ColumnMapping {
  /** Throws {@link IllegalArgumentException} for a value that the column cannot hold exactly. */
  @Nullable Object bind(Object value);
}
