package io.millrace.common.config;

import org.jspecify.annotations.Nullable;

/** A mistake in a manifest, mapping or link. The message begins with the place. */
public final class DocumentException extends IllegalArgumentException {
  DocumentException(String path, @Nullable Integer line, String problem) {
    super(place(path, line) + problem);
  }

  private static String place(String path, @Nullable Integer line) {
    if (line == null) {
      return path.isEmpty() ? "" : path + ": ";
    }
    return path.isEmpty() ? "line " + line + ": " : path + " (line " + line + "): ";
  }
}
