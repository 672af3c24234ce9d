package io.millrace.common.sql;

import org.jspecify.annotations.Nullable;

/** A table's name, and its schema if that is not the connection's own. Neither is quoted. */
public record TableName(@Nullable String schema, String name) {
  @Override
  public String toString() {
    return schema == null ? name : schema + "." + name;
  }
}
