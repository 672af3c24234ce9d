package io.millrace.cli.run;

import io.millrace.cli.cluster.Cluster;
import io.millrace.cli.cluster.ConnectClient;
import io.millrace.cli.job.ConnectorSpec;
import io.millrace.cli.job.Job;
import io.millrace.common.task.Outages;
import io.millrace.common.task.RunEnd;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** How one connector is doing, from what Connect and the brokers tell. */
record Health(String state, int tasks, String progress, List<String> problems) {
  static Health of(ConnectorSpec connector, Cluster cluster) throws InterruptedException {
    ConnectClient connect = cluster.connect();
    String name = connector.name();
    ConnectClient.Status status = connect.status(name);
    List<Map<String, String>> offsets =
        connector.isSink() ? List.of() : connect.sourceOffsets(name);
    List<RunEnd> runs = JobWatch.runEnds(offsets);
    List<String> problems = new ArrayList<>();
    status.failure().ifPresent(problems::add);
    String shown = problems.isEmpty() ? status.state().toLowerCase(Locale.ROOT) : "failed";
    if (shown.equals("running")) {
      List<String> outages = outages(connector, offsets, cluster);
      problems.addAll(outages);
      shown = outages.isEmpty() ? shown : "retrying";
    }
    runs.stream()
        .filter(run -> run.outcome() == RunEnd.Outcome.FAILED)
        .map(RunEnd::message)
        .forEach(problems::add);
    return new Health(
        shown,
        status.tasks(),
        connector.isSink() ? lag(connector, cluster) : lastRun(runs),
        problems);
  }

  // Connect has no state for this, so a task leaves word with its offsets.
  private static List<String> outages(
      ConnectorSpec connector, List<Map<String, String>> sourceOffsets, Cluster cluster)
      throws InterruptedException {
    Stream<String> words;
    if (!connector.isSink()) {
      words =
          sourceOffsets.stream()
              .flatMap(offset -> Stream.ofNullable(offset.get(Outages.OFFSET_KEY)));
    } else if (cluster.topics().isPresent()) {
      String group =
          connector
              .config()
              .getOrDefault("consumer.override.group.id", "connect-" + connector.name());
      words = cluster.topics().get().commitNotes(group).stream();
    } else {
      words = Stream.empty();
    }
    return words.filter(word -> !word.isEmpty()).distinct().toList();
  }

  private static String lag(ConnectorSpec sink, Cluster cluster) throws InterruptedException {
    if (cluster.topics().isEmpty()) {
      return "lag and outages need --kafka";
    }
    JobWatch watch = new JobWatch(new Job(sink.name(), List.of(sink)), cluster);
    long rejected = watch.deadLetters();
    return String.format(Locale.ROOT, "%,d waiting", watch.waiting(watch.goal()))
        + (rejected == 0
            ? ""
            : String.format(
                Locale.ROOT,
                ", %,d in %s",
                rejected,
                sink.config().get(ConnectorSpec.DEAD_LETTER_TOPIC)));
  }

  private static String lastRun(List<RunEnd> runs) {
    if (runs.isEmpty()) {
      return "no run has ended";
    }
    return String.format(
        Locale.ROOT,
        "last run %s at %s: %,d records",
        runs.stream().map(RunEnd::outcome).max(Comparator.naturalOrder()).orElseThrow(),
        runs.stream()
            .map(RunEnd::ended)
            .min(Comparator.naturalOrder())
            .orElseThrow()
            .truncatedTo(ChronoUnit.SECONDS),
        runs.stream().mapToLong(RunEnd::records).sum());
  }
}
