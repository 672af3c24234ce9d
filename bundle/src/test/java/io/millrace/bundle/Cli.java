package io.millrace.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.Child;
import io.millrace.testing.Platform;
import io.millrace.testing.Release;
import io.millrace.testing.Shared;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The command line from its release zip, unpacked in a path with a space, and run in a folder. */
final class Cli implements AutoCloseable {
  private static final Path HOME = Release.unpack("cli", Stack.FOLDER.resolve("my tools"));

  final Map<String, String> environment = new HashMap<>(Stack.SECRETS);

  private final Path folder;
  private final List<Child> started = new ArrayList<>();

  Cli(Path folder) {
    this.folder = folder;
    environment.put("JAVA_HOME", Platform.SELECTED.javaHome().toString());
    environment.put("MILLRACE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    environment.put("XDG_CONFIG_HOME", folder.resolve("config").toString());
  }

  /** Runs a command to its end, and returns what it printed. */
  String finish(int exitCode, String... arguments) {
    Child command = start(arguments);
    assertThat(command.exitCode()).as(command::output).isEqualTo(exitCode);
    assertThat(command.output())
        .as("warnings of the JVM")
        .doesNotContainPattern("(?m)^WARNING: | VM warning: ");
    return command.output();
  }

  /** The same, on the shared worker and broker. */
  String finishOnCluster(int exitCode, String... arguments) {
    return finish(
        exitCode,
        Stream.concat(
                Stream.of(arguments),
                Stream.of("--connect", Stack.WORKER.url(), "--kafka", Stack.BROKER.address()))
            .toArray(String[]::new));
  }

  Child start(String... arguments) {
    List<String> line = new ArrayList<>(List.of("sh", HOME.resolve("bin/millrace").toString()));
    line.addAll(List.of(arguments));
    ProcessBuilder command = new ProcessBuilder(line).directory(folder.toFile());
    command.environment().putAll(environment);
    started.add(Child.start(command, folder.resolve("command-" + started.size() + ".log")));
    return started.get(started.size() - 1);
  }

  /** Writes a file into the folder, and returns its name. */
  String save(String name, String text) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), text);
      return name;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Copies a file of config-examples, with some of its text replaced: old and new in turn. */
  String example(String name, String... replacements) {
    try {
      String text = Files.readString(Shared.checkout().resolve("config-examples").resolve(name));
      for (int i = 0; i < replacements.length; i += 2) {
        assertThat(text).contains(replacements[i]);
        text = text.replace(replacements[i], replacements[i + 1]);
      }
      return save(name, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    started.forEach(Child::close);
  }
}
