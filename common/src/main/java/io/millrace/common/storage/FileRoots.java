package io.millrace.common.storage;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * The folders that the worker's operator has opened to connectors. Whoever can post a config could
 * otherwise reach any file of the worker.
 */
public final class FileRoots {
  public static final String VARIABLE = "MILLRACE_FILE_ROOTS";

  /** Takes the place of the variable in a JVM that embeds the worker. */
  public static final String PROPERTY = "millrace.file.roots";

  private FileRoots() {}

  /** The path with its links resolved, if that lies under one of the roots. */
  public static Path check(String path) {
    Path real = resolve(Path.of(path));
    String roots = System.getProperty(PROPERTY, System.getenv().getOrDefault(VARIABLE, ""));
    if (Stream.of(roots.split(File.pathSeparator, -1))
        .filter(root -> !root.isBlank())
        .noneMatch(root -> real.startsWith(resolve(Path.of(root))))) {
      throw new IllegalArgumentException(
          path + " is not under a folder that " + VARIABLE + " lists in the worker's environment");
    }
    return real;
  }

  // The file, and some folders above it, may not exist yet.
  private static Path resolve(Path path) {
    Path absolute = path.toAbsolutePath();
    Path parent = absolute.getParent();
    if (parent != null && !Files.exists(absolute, LinkOption.NOFOLLOW_LINKS)) {
      Path resolved = resolve(parent).resolve(absolute.getFileName()).normalize();
      // A ".." behind a missing folder may have led back to a link.
      return Files.isSymbolicLink(resolved) ? resolve(resolved) : resolved;
    }
    try {
      return absolute.toRealPath();
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot resolve " + path + ": " + e, e);
    }
  }
}
