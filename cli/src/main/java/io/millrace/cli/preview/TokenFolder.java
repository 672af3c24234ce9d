package io.millrace.cli.preview;

import io.millrace.cli.cluster.Cluster;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The option {@code --data} of the commands that try a source out, and store only its tokens. */
final class TokenFolder {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where rotating refresh tokens are kept (default: .millrace).")
  private Path path = Cluster.DEFAULT_DATA;

  Path path() {
    return path;
  }
}
