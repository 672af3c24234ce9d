package io.millrace.common.sql;

import static java.util.stream.Collectors.joining;

import io.millrace.common.storage.FileRoots;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The properties that a connection URL may have. Drivers have others that load a class or reach a
 * file on the worker, and gain more with each release, so only known ones pass.
 *
 * @param files those that name a file, which must lie in a folder that is open to connectors
 */
public record UrlProperties(Set<String> plain, Set<String> files) {
  public UrlProperties(String plain, String files) {
    this(Set.of(plain.strip().split("\\s+")), Set.of(files.split(" ")));
  }

  private void check(String name, String value) {
    if (files.contains(name)) {
      // A driver would read a relative path as a URL or from the class path, if it can.
      if (!Path.of(value).isAbsolute()) {
        throw new IllegalArgumentException("the property " + name + " must be an absolute path");
      }
      FileRoots.check(value);
    } else if (!plain.contains(name)) {
      throw refusal("the property " + name);
    }
  }

  private IllegalArgumentException refusal(String what) {
    return new IllegalArgumentException(
        what
            + " is refused; allowed are "
            + Stream.concat(plain.stream(), files.stream()).sorted().collect(joining(", ")));
  }

  /** Checks the part of a URL behind its question mark, and returns the names in it. */
  public Set<String> check(String url, UnaryOperator<String> decoder) {
    Set<String> names = new HashSet<>();
    int query = url.indexOf('?');
    boolean isBehindPassword = false;
    for (String property : query < 0 ? new String[0] : url.substring(query + 1).split("&", -1)) {
      String[] parts = property.split("=", 2);
      if (!property.isEmpty()) {
        // A password with an ampersand in it goes on in what looks like the next property.
        if (isBehindPassword && !plain.contains(parts[0]) && !files.contains(parts[0])) {
          throw refusal("the property behind a password");
        }
        isBehindPassword = parts[0].matches("(?i).*password");
        check(parts[0], parts.length == 1 ? "" : decoder.apply(parts[1]));
        names.add(parts[0]);
      }
    }
    return names;
  }
}
