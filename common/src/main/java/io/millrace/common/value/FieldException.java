package io.millrace.common.value;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * A value that cannot be read or converted. Each object or list that it passes on its way out adds
 * a step to the path with which the message begins.
 */
public final class FieldException extends IllegalArgumentException {
  private static final int LONGEST_PATH = 200;

  private final String path;
  private final String problem;

  private FieldException(String path, String problem, @Nullable Throwable cause) {
    super("field '" + path + "': " + problem, cause);
    this.path = path;
    this.problem = problem;
  }

  /** Places a failure in a field, ahead of any nested field that it already names. */
  public static FieldException in(@Nullable Object field, RuntimeException failure) {
    if (!(failure instanceof FieldException inner)) {
      return new FieldException(
          String.valueOf(field),
          requireNonNullElse(failure.getMessage(), failure.toString()),
          failure);
    }
    String path = field + (inner.path.startsWith("[") ? "" : ".") + inner.path;
    return new FieldException(
        path.length() > LONGEST_PATH ? path.substring(0, LONGEST_PATH) + "..." : path,
        inner.problem,
        inner.getCause());
  }

  public static FieldException atIndex(int index, RuntimeException failure) {
    return in("[" + index + "]", failure);
  }
}
