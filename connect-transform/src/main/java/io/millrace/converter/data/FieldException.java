package io.millrace.converter.data;

import static java.util.Objects.requireNonNullElse;

import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** A value that cannot be converted. Each container that it passes adds its step to the path. */
public final class FieldException extends DataException {
  private static final int LONGEST_PATH = 200;

  private final String path;
  private final String problem;

  private FieldException(String path, String problem, @Nullable Throwable cause) {
    super("Field '" + path + "': " + problem, cause);
    this.path = path;
    this.problem = problem;
  }

  public static FieldException inField(@Nullable Object name, RuntimeException failure) {
    return under(String.valueOf(name), failure);
  }

  public static FieldException atIndex(int index, RuntimeException failure) {
    return under("[" + index + "]", failure);
  }

  private static FieldException under(String step, RuntimeException failure) {
    if (!(failure instanceof FieldException inner)) {
      return new FieldException(
          step, requireNonNullElse(failure.getMessage(), failure.toString()), failure);
    }
    String path = step + (inner.path.startsWith("[") ? "" : ".") + inner.path;
    return new FieldException(
        path.length() > LONGEST_PATH ? path.substring(0, LONGEST_PATH) + "..." : path,
        inner.problem,
        inner.getCause());
  }
}
