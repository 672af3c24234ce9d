package io.millrace.cli.job;

import io.millrace.cli.terminal.Failure;
import io.millrace.common.config.DocumentException;
import io.millrace.common.config.Node;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a user's YAML or JSON file, with the saved settings that its {@code use} keys bring in. */
public final class Documents {
  private static final String USE = "use";
  private static final int MOST_NESTED = 16;
  // A file that uses the next twice would have the last read 65,536 times.
  private static final int MOST_USES = 256;
  // These hold settings or fields, which are overridden one by one.
  private static final Set<String> MERGED = Set.of("source", "destination", "mapping");

  private Documents() {}

  public static Node read(Path file) {
    return read(file, used -> {});
  }

  /** For each of these files that is no whole link, another of them that uses it, if any does. */
  public static Map<Path, Path> users(List<Path> files) {
    Map<Path, Path> users = new HashMap<>();
    Set<Path> whole = new HashSet<>();
    for (Path user : files) {
      try {
        Node root =
            read(
                user,
                used ->
                    files.stream()
                        .filter(file -> isSame(file, used))
                        .forEach(file -> users.putIfAbsent(file, user)));
        if (Stream.of("name", "source", "destination").allMatch(key -> root.get(key).isPresent())) {
          whole.add(user);
        }
      } catch (Failure reportedWhenItIsChecked) {
        whole.add(user);
      }
    }
    users.keySet().removeAll(whole);
    return users;
  }

  private static boolean isSame(Path one, Path other) {
    return one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
  }

  /** Runs a step that reads a file's document, and names the file in its errors. */
  public static <T> T naming(Path file, Supplier<T> step) {
    try {
      return step.get();
    } catch (DocumentException e) {
      throw new Failure(file.toString(), e);
    }
  }

  /**
   * A problem with a part of what {@link #read} gave, behind the file and line where that stands.
   */
  static String describe(Path file, Node part, String problem) {
    return describe(file, Node.parse(text(file)), part.path(), problem)
        .orElseGet(() -> file + ": " + part.error(problem).getMessage());
  }

  private static Optional<String> describe(Path file, Node node, String path, String problem) {
    if (node.path().equals(path)) {
      return Optional.of(file + ": " + node.error(problem).getMessage());
    }
    if (!path.startsWith(node.path())) {
      return Optional.empty();
    }
    if (node.value() instanceof List) {
      return node.items().stream()
          .flatMap(item -> describe(file, item, path, problem).stream())
          .findFirst();
    }
    if (!(node.value() instanceof Map)) {
      return Optional.empty();
    }
    String inUsed = path.substring(node.path().length()).replaceFirst("^\\.", "");
    // In the order in which they override each other.
    return Stream.concat(
            node.get(USE).items().stream()
                .filter(any -> node.path().matches("(source|destination)?(\\[\\d+])?"))
                .map(name -> name.as(file::resolveSibling))
                .map(used -> describe(used, Node.parse(text(used)), inUsed, problem)),
            node.fields().values().stream().map(field -> describe(file, field, path, problem)))
        .flatMap(Optional::stream)
        .reduce((overridden, later) -> later);
  }

  public static String text(Path file) {
    StringBuilder text = new StringBuilder();
    try (UnicodeReader reader = new UnicodeReader(Files.newInputStream(file))) {
      char[] buffer = new char[1 << 13];
      for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
        if (text.append(buffer, 0, count).length() > Node.MAX_CHARACTERS) {
          throw new Failure(file + ": past the limit of " + Node.MAX_CHARACTERS + " characters");
        }
      }
      return text.toString();
    } catch (NoSuchFileException e) {
      throw new Failure(file + ": no such file");
    } catch (CharacterCodingException e) {
      throw new Failure(file + ": not UTF-8; save it in that encoding");
    } catch (IOException e) {
      throw new Failure("Cannot read " + file, e);
    }
  }

  private static Node read(Path file, Consumer<Path> onUse) {
    AtomicInteger uses = new AtomicInteger();
    return read(
        file,
        0,
        onUse.andThen(
            used -> {
              if (uses.incrementAndGet() > MOST_USES) {
                throw new Failure(
                    file + ": past the limit of " + MOST_USES + " uses of other files");
              }
            }));
  }

  private static Node read(Path file, int depth, Consumer<Path> onUse) {
    return naming(
        file,
        () -> {
          Node root = Node.parse(text(file));
          if (!root.isPresent()) {
            throw root.error("is empty");
          }
          for (String name : List.of("source", "destination")) {
            Node end = root.get(name);
            if (end.isPresent()) {
              List<Map<String, @Nullable Object>> ends =
                  end.items().stream().map(item -> withUsed(item, file, depth, onUse)).toList();
              root = root.with(List.of(name), end.value() instanceof List ? ends : ends.get(0));
            }
          }
          return root.with(List.of(), withUsed(root, file, depth, onUse));
        });
  }

  private static Map<String, @Nullable Object> withUsed(
      Node own, Path file, int depth, Consumer<Path> onUse) {
    Map<String, @Nullable Object> merged = new LinkedHashMap<>();
    for (Node name : own.get(USE).items()) {
      if (depth == MOST_NESTED) {
        throw name.error("goes in a circle, or past the limit of " + MOST_NESTED + " files deep");
      }
      Path used = name.as(file::resolveSibling);
      onUse.accept(used);
      override(merged, read(used, depth + 1, onUse));
    }
    override(merged, own);
    merged.remove(USE);
    return merged;
  }

  private static void override(Map<String, @Nullable Object> settings, Node by) {
    by.fields()
        .forEach(
            (name, field) -> {
              Object value = field.value();
              if (MERGED.contains(name)
                  && settings.get(name) instanceof Map<?, ?> old
                  && value instanceof Map<?, ?> next) {
                Map<Object, @Nullable Object> both = new LinkedHashMap<>(old);
                both.putAll(next);
                value = both;
              }
              settings.put(name, value);
            });
  }
}
