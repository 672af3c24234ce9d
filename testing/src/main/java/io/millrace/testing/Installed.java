package io.millrace.testing;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/**
 * A server that scripts/test has put into a prefix of its own, with a temporary folder to run in.
 */
final class Installed {
  private final Path prefix;
  private final Path program;
  private final Path folder;

  Installed(String name, String program) {
    String cache =
        System.getenv()
            .getOrDefault("XDG_CACHE_HOME", System.getenv().getOrDefault("HOME", "") + "/.cache");
    this.prefix = Path.of(cache, "millrace", name);
    this.program = prefix.resolve(program);
    if (!Files.isExecutable(this.program)) {
      throw Servers.unavailable(name + " is not installed; ./scripts/test gets it");
    }
    try {
      folder = Files.createTempDirectory("millrace-" + name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path prefix() {
    return prefix;
  }

  Path folder() {
    return folder;
  }

  Path write(String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  ProcessBuilder command(List<String> arguments) {
    ProcessBuilder command =
        new ProcessBuilder(
                Stream.concat(Stream.of(program.toString()), arguments.stream()).toList())
            .directory(folder.toFile());
    // Unpacked Debian packages have their libraries in a folder named for the architecture.
    command
        .environment()
        .put(
            "LD_LIBRARY_PATH",
            Stream.ofNullable(prefix.resolve("usr/lib").toFile().listFiles())
                .flatMap(Stream::of)
                .map(File::toString)
                .collect(joining(File.pathSeparator)));
    return command;
  }

  /** Starts the server and waits for it. One that never answers is not left running. */
  Child start(List<String> arguments, Callable<Boolean> ready) {
    Child process = start(command(arguments));
    try {
      process.waitUntil(ready);
      return process;
    } catch (AssertionError e) {
      process.close();
      throw e;
    }
  }

  Child start(ProcessBuilder command) {
    return Child.start(command, folder.resolve("server.log"));
  }
}
