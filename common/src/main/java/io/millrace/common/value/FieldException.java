package io.millrace.common.value;

import org.jspecify.annotations.Nullable;

/** A value that cannot be read or converted. The message begins with the field's path. */
public final class FieldException extends IllegalArgumentException {
  private final String path;
  private final String problem;

  private FieldException(String path, String problem, @Nullable Throwable cause) {
    super("field '" + path + "': " + problem, cause);
    this.path = path;
    this.problem = problem;
  }

  /** Places a failure in a field, ahead of any nested field that it already names. */
  public static FieldException in(String field, IllegalArgumentException failure) {
    if (failure instanceof FieldException inner) {
      String dot = inner.path.startsWith("[") ? "" : ".";
      return new FieldException(field + dot + inner.path, inner.problem, inner.getCause());
    }
    return new FieldException(field, String.valueOf(failure.getMessage()), failure);
  }
}
