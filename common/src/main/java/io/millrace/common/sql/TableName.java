package io.millrace.common.sql;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A table's name, and its schema if that is not the connection's own. Neither is quoted. */
public record TableName(@Nullable String schema, String name) {
  public static TableName parse(String text) {
    if (!text.matches("[^.]+(\\.[^.]+)?")) {
      throw new IllegalArgumentException("expected table or schema.table");
    }
    int dot = text.indexOf('.');
    return new TableName(dot < 0 ? null : text.substring(0, dot), text.substring(dot + 1));
  }

  public TableName inLowerCase() {
    return new TableName(
        schema == null ? null : schema.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return schema == null ? name : schema + "." + name;
  }
}
