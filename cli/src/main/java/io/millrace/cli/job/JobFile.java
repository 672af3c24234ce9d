package io.millrace.cli.job;

import static java.util.stream.Collectors.joining;

import io.millrace.cli.terminal.Failure;
import io.millrace.common.config.Node;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A link or a connector's JSON, with what it stands for. */
public record JobFile(Path path, Node root, Job job) {
  public static JobFile read(Path path) {
    Node root = Documents.read(path);
    return new JobFile(
        path,
        root,
        Documents.naming(path, () -> isLink(root) ? Link.parse(root) : connector(root)));
  }

  public static List<JobFile> read(List<Path> paths) {
    return paths.stream().map(JobFile::read).toList();
  }

  /** Each link is a job, and all connector JSON is one more. */
  public static List<Job> jobs(List<JobFile> files) {
    List<Job> jobs = new ArrayList<>();
    List<ConnectorSpec> loose = new ArrayList<>();
    for (JobFile file : files) {
      if (isLink(file.root)) {
        jobs.add(file.job);
      } else {
        loose.addAll(file.job.connectors());
      }
    }
    if (!loose.isEmpty()) {
      jobs.add(new Job(loose.stream().map(ConnectorSpec::name).collect(joining(", ")), loose));
    }
    Set<String> names = new HashSet<>();
    for (ConnectorSpec connector :
        jobs.stream().flatMap(job -> job.connectors().stream()).toList()) {
      if (!names.add(connector.name())) {
        throw new Failure("Two connectors would have the name " + connector.name());
      }
    }
    return jobs;
  }

  private static boolean isLink(Node root) {
    return !root.get("config").isPresent() && !root.get(ConnectorSpec.CLASS).isPresent();
  }

  /** Takes the body of a POST, with its {@code config}, or that of a PUT. */
  private static Job connector(Node root) {
    Node config =
        root.get("config").isPresent() ? root.allow("name", "config").get("config") : root;
    String name =
        (root.get("name").isPresent() ? root : config).get("name").as(JobFile::connectorName);
    config.get(ConnectorSpec.CLASS).text();
    return new Job(name, List.of(new ConnectorSpec(name, ConnectorSpec.settings(config))));
  }

  private static String connectorName(String name) {
    if (name.isBlank() || name.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException("must not be empty, or hold a control character");
    }
    return name;
  }
}
