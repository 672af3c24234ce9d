package io.millrace.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.cli.job.ConnectorSpec;
import io.millrace.cli.job.FileCheck;
import io.millrace.cli.job.JobFile;
import io.millrace.cli.job.Secrets;
import io.millrace.cli.terminal.Failure;
import io.millrace.common.value.Numbers;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "render",
    description =
        "Prints the connectors of a link, as JSON for Connect's REST API or as Strimzi resources. Secrets stay references.",
    footer = {
      "",
      "Examples:",
      "  millrace render contacts.yaml | jq '.[0]'",
      "  millrace render contacts.yaml --strimzi my-connect | kubectl apply -f -"
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RenderCommand implements Callable<Integer> {
  private static final String TASKS = "tasks.max";
  private static final Pattern RESOURCE_NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]*[a-z0-9])?");

  @Spec private CommandSpec command;

  @Parameters(arity = "1..*", paramLabel = "FILE", description = "A link.")
  private List<Path> files;

  @Option(
      names = "--strimzi",
      paramLabel = "CLUSTER",
      description = "Print KafkaConnector resources for the KafkaConnect resource of this name.")
  private @Nullable String strimzi;

  @Override
  public Integer call() throws IOException {
    List<JobFile> read = JobFile.read(files);
    read.forEach(file -> FileCheck.of(file, false).throwIfWrong());
    List<ConnectorSpec> connectors =
        JobFile.jobs(read).stream()
            .flatMap(job -> job.connectors().stream())
            .map(this::withoutSecrets)
            .toList();
    PrintWriter out = command.commandLine().getOut();
    String cluster = strimzi;
    if (cluster == null) {
      out.println(
          new ObjectMapper()
              .writerWithDefaultPrettyPrinter()
              .writeValueAsString(
                  connectors.stream()
                      .map(
                          connector ->
                              object("name", connector.name(), "config", connector.config()))
                      .toList()));
    } else {
      DumperOptions style = new DumperOptions();
      style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
      style.setSplitLines(false);
      out.print(
          new Yaml(style)
              .dumpAll(
                  connectors.stream()
                      .map(connector -> resource(connector, cluster))
                      .toList()
                      .iterator()));
    }
    out.flush();
    return 0;
  }

  /** What is rendered gets committed and pasted, so a secret in the file becomes a reference. */
  private ConnectorSpec withoutSecrets(ConnectorSpec connector) {
    // Sorted, so that the same file always renders the same.
    return Secrets.replace(
        new ConnectorSpec(connector.name(), new TreeMap<>(connector.config())),
        (place, value) -> Secrets.isProvided(value) ? value : reference(connector.name(), place));
  }

  private String reference(String connector, String place) {
    String variable = (connector + "_" + place).toUpperCase(Locale.ROOT).replaceAll("\\W", "_");
    command
        .commandLine()
        .getErr()
        .printf(
            "warning: %s of %s is left out; give the workers the variable %s%n",
            place, connector, variable);
    return "${env:" + variable + "}";
  }

  private static Map<String, Object> resource(ConnectorSpec connector, String cluster) {
    if (!RESOURCE_NAME.matcher(connector.name()).matches()) {
      throw new Failure(
          "Kubernetes takes no name like "
              + connector.name()
              + "; use small letters, digits, dots and dashes");
    }
    Map<String, String> config = new LinkedHashMap<>(connector.config());
    config.keySet().removeAll(List.of(ConnectorSpec.CLASS, TASKS, "name"));
    return object(
        "apiVersion",
        "kafka.strimzi.io/v1",
        "kind",
        "KafkaConnector",
        "metadata",
        object("name", connector.name(), "labels", object("strimzi.io/cluster", cluster)),
        "spec",
        object(
            "class",
            connector.className(),
            "tasksMax",
            Numbers.whole(connector.config().getOrDefault(TASKS, "1")),
            "config",
            config));
  }

  private static Map<String, Object> object(Object... namesAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put((String) namesAndValues[i], namesAndValues[i + 1]);
    }
    return object;
  }
}
