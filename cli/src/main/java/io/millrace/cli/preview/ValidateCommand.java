package io.millrace.cli.preview;

import io.millrace.cli.job.ConnectorSpec;
import io.millrace.cli.job.Documents;
import io.millrace.cli.job.FileCheck;
import io.millrace.cli.job.Job;
import io.millrace.cli.job.JobFile;
import io.millrace.cli.terminal.Cleanup;
import io.millrace.cli.terminal.Failure;
import io.millrace.common.adapter.Manifests;
import io.millrace.common.config.Node;
import io.millrace.common.secret.Redactor;
import io.millrace.sink.task.WritingConnector;
import io.millrace.source.task.Polling;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "validate",
    description =
        "Checks links, connector JSON and manifests, and names each mistake with its line.",
    footer = {
      "",
      "Examples:",
      "  millrace validate *.yaml",
      "  millrace validate contacts.yaml --live"
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class ValidateCommand implements Callable<Integer> {
  private static final int SAMPLE = 10;

  @Spec private CommandSpec command;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "A link, a connector's JSON or a manifest.")
  private List<Path> files;

  @Option(
      names = "--live",
      description =
          "Also connect: read a few records, and check that the destination can take them. Nothing is written.")
  private boolean live;

  @Mixin private TokenFolder tokens;

  @Override
  public Integer call() throws Exception {
    PrintWriter out = command.commandLine().getOut();
    boolean isClean = true;
    try (Cleanup cleanup = new Cleanup()) {
      Rehearsal rehearsal = new Rehearsal(tokens.path(), cleanup, out::println);
      Map<Path, Path> users = Documents.users(files);
      for (Path file : files) {
        Path user = users.get(file);
        if (user != null) {
          out.println(file + ": saved settings, checked as part of " + user);
          continue;
        }
        List<String> problems = problems(file, rehearsal, out);
        problems.forEach(command.commandLine().getErr()::println);
        if (problems.isEmpty()) {
          out.println(file + ": ok");
        }
        isClean &= problems.isEmpty();
      }
    }
    return isClean ? 0 : 1;
  }

  private List<String> problems(Path file, Rehearsal rehearsal, PrintWriter out) throws Exception {
    try {
      Node root = Documents.read(file);
      if (root.get("endpoints").value() instanceof Map) {
        Documents.naming(file, () -> Manifests.parse(root));
        return List.of();
      }
      JobFile read = JobFile.read(file);
      FileCheck check = FileCheck.of(read, live);
      check.unchecked().forEach(what -> out.println(file + ": not checked: " + what));
      return live && check.problems().isEmpty()
          ? tryOut(read.job(), rehearsal).stream().map(problem -> file + ": " + problem).toList()
          : check.problems();
    } catch (Failure e) {
      return List.of(Redactor.NONE.describe(e));
    }
  }

  private static List<String> tryOut(Job job, Rehearsal rehearsal) throws Exception {
    List<String> problems = new ArrayList<>();
    List<SinkRecord> sample = new ArrayList<>();
    for (ConnectorSpec connector :
        Stream.concat(job.sources().stream(), job.sinks().stream()).toList()) {
      List<String> found = List.of();
      try {
        if (!connector.isMillrace()) {
          continue;
        }
        if (connector.plugin().orElseThrow() instanceof WritingConnector sink) {
          ConnectorSpec resolved = connector.resolved();
          found =
              sink.probe(
                  (sink.needsState(resolved.config()) ? rehearsal.withState(resolved) : resolved)
                      .config(),
                  sample);
        } else if (connector.takes(Polling.RUN_ID)) {
          // Any other source waits for records to be sent to it.
          Rehearsal.Result result = rehearsal.run(job, connector, SAMPLE);
          sample.addAll(result.records());
          found = result.rejections();
        }
      } catch (ConnectException | ConfigException e) {
        found = List.of(Redactor.NONE.describe(e));
      }
      Redactor redactor = connector.redactor();
      found.stream()
          .distinct()
          .forEach(problem -> problems.add(connector.name() + ": " + redactor.redact(problem)));
    }
    return problems;
  }
}
