package io.millrace.cli;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "run",
    description =
        "Runs links or connector JSON, on an embedded broker and worker or on your own cluster.",
    footer = {
      "",
      "Examples:",
      "  millrace run contacts.yaml --once",
      "  millrace run source.json sink.json --connect http://localhost:8083"
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RunCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Parameters(arity = "1..*", paramLabel = "FILE", description = "A link, or a connector's JSON.")
  private List<Path> files;

  @Option(
      names = "--once",
      description = "Exit when the source is drained and the destination has it all.")
  private boolean once;

  @Option(
      names = "--connect",
      paramLabel = "URL",
      description = "The REST API of a Connect cluster that has Millrace's plugins.")
  private @Nullable String connect;

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "That cluster's brokers, which --once needs to find a topic's end.")
  private @Nullable String kafka;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where the embedded broker and worker keep their data (default: .millrace).")
  private @Nullable Path data;

  @Override
  public Integer call() throws Exception {
    checkOptions();
    List<Job> jobs = JobFiles.read(files);
    try (Cleanup cleanup = new Cleanup()) {
      Cluster cluster =
          connect == null
              ? Cluster.embedded(requireNonNullElse(data, Cluster.DEFAULT_DATA), cleanup)
              : Cluster.remote(connect, kafka, cleanup);
      JobRunner runner = new JobRunner(cluster, new Progress(command.commandLine().getOut()));
      if (once) {
        runner.runOnce(cluster.complete(jobs));
      } else {
        runner.runUntilStopped(cluster.complete(jobs));
      }
    }
    return 0;
  }

  private void checkOptions() {
    if (connect == null ? kafka != null : data != null) {
      throw new ParameterException(
          command.commandLine(), "--kafka goes with --connect, and --data without it");
    }
    if (once && connect != null && kafka == null) {
      throw new ParameterException(
          command.commandLine(),
          "--once with --connect needs --kafka, as Connect does not tell where a topic ends");
    }
  }
}
