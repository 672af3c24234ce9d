package io.millrace.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionException;

/** Programs that a test fetches through a package manager, once, into the checkout's target/. */
public final class Downloads {
  private Downloads() {}

  /** Runs the command in an empty folder, unless an earlier run has filled it, and returns that. */
  public static synchronized Path folder(String name, List<String> command) {
    Path folder = Shared.checkout().resolve("target/downloads").resolve(name);
    if (Files.exists(folder)) {
      return folder;
    }
    try {
      // The folder gets its name last, so an interrupted download does not count.
      Path partial =
          Files.createTempDirectory(Files.createDirectories(folder.getParent()), "partial");
      try (Child child =
          Child.start(
              new ProcessBuilder(command).directory(partial.toFile()),
              partial.resolve("download.log"))) {
        if (child.exitCode() != 0) {
          throw Servers.unavailable("Cannot get " + name + ":\n" + child.output());
        }
      }
      return Files.move(partial, folder);
    } catch (IOException | UncheckedIOException | CompletionException e) {
      throw Servers.unavailable("Cannot get " + name + " with " + command.get(0) + ": " + e);
    }
  }
}
