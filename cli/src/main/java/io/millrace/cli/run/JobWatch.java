package io.millrace.cli.run;

import io.millrace.cli.cluster.Cluster;
import io.millrace.cli.job.ConnectorSpec;
import io.millrace.cli.job.Job;
import io.millrace.cli.terminal.Failure;
import io.millrace.cli.terminal.Progress;
import io.millrace.common.task.RunEnd;
import io.millrace.source.task.Polling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** Follows one job through what Connect and the brokers tell. Counts begin when this is made. */
final class JobWatch {

  private final Job job;
  private final Cluster cluster;
  private final Map<String, String> failures = new LinkedHashMap<>();
  private final Speed speed = new Speed();
  private final long rejectedBefore;
  private final long doneBefore;
  private boolean hasStarted;

  JobWatch(Job job, Cluster cluster) throws InterruptedException {
    this.job = job;
    this.cluster = cluster;
    rejectedBefore = deadLetters();
    doneBefore = done();
  }

  /** Throws when the job cannot go on. A source that fails beside others is only reported, once. */
  void checkHealth(Progress progress) throws InterruptedException {
    Map<String, String> before = Map.copyOf(failures);
    failures.clear();
    for (ConnectorSpec connector : job.connectors()) {
      cluster
          .connect()
          .status(connector.name())
          .failure()
          .ifPresent(
              cause -> failures.put(connector.name(), connector.name() + " failed: " + cause));
    }
    Predicate<ConnectorSpec> failed = connector -> failures.containsKey(connector.name());
    if (job.sinks().stream().anyMatch(failed)
        || (!failures.isEmpty() && job.sources().stream().allMatch(failed))) {
      throw new Failure(String.join(System.lineSeparator(), failures.values()));
    }
    failures.forEach(
        (name, story) -> {
          if (!before.containsKey(name)) {
            progress.say("warning: " + story);
          }
        });
  }

  /** Whether someone has removed the job meanwhile. */
  boolean isGone() throws InterruptedException {
    for (ConnectorSpec connector : job.connectors()) {
      if (cluster.connect().status(connector.name()).exists()) {
        hasStarted = true;
        return false;
      }
    }
    return hasStarted;
  }

  /** What became of the sources that have failed. */
  Collection<String> failures() {
    return List.copyOf(failures.values());
  }

  /** The end markers of a run, once each partition of each live source has stored its own. */
  Optional<List<RunEnd>> endsOfRun(String runId) throws InterruptedException {
    List<RunEnd> all = new ArrayList<>();
    for (ConnectorSpec source : job.sources()) {
      List<RunEnd> ends =
          runEnds(cluster.connect().sourceOffsets(source.name())).stream()
              .filter(end -> end.id().equals(runId))
              .toList();
      if ((ends.isEmpty() || ends.size() < ends.get(0).partitions())
          && !failures.containsKey(source.name())) {
        return Optional.empty();
      }
      all.addAll(ends);
    }
    return Optional.of(all);
  }

  /** The end markers in a source's stored offsets. */
  static List<RunEnd> runEnds(List<Map<String, String>> offsets) {
    return offsets.stream().flatMap(offset -> RunEnd.in(offset).stream()).toList();
  }

  /** The offsets that the job's sinks commit when they have all that is in their topics now. */
  Map<TopicPartition, Long> goal() throws InterruptedException {
    return cluster.topics().isPresent()
        ? cluster.topics().get().behindLastRecords(ends())
        : Map.of();
  }

  private Map<TopicPartition, Long> ends() throws InterruptedException {
    return ends(topic -> job.sinks().stream().anyMatch(sink -> sink.consumes(topic)));
  }

  /** How many records below {@code ends} the sinks have yet to commit. */
  long waiting(Map<TopicPartition, Long> ends) throws InterruptedException {
    long waiting = 0;
    for (ConnectorSpec sink : job.sinks()) {
      Map<TopicPartition, Long> committed = cluster.connect().committed(sink.name());
      waiting +=
          ends.entrySet().stream()
              .filter(end -> sink.consumes(end.getKey().topic()))
              .mapToLong(
                  end -> Math.max(0, end.getValue() - committed.getOrDefault(end.getKey(), 0L)))
              .sum();
    }
    return waiting;
  }

  /** What went to the topic for errors, from the sinks and from any source that shares it. */
  long rejected() throws InterruptedException {
    return deadLetters() - rejectedBefore;
  }

  long written(long rejectedBySinks) throws InterruptedException {
    return Math.max(0, done() - doneBefore - rejectedBySinks);
  }

  boolean sharesErrorsTopic() {
    Set<String> topics = deadLetterTopics();
    return job.sources().stream()
        .map(source -> source.config().getOrDefault(Polling.ERRORS_TOPIC, ""))
        .anyMatch(topics::contains);
  }

  String summary() throws InterruptedException {
    if (job.sinks().isEmpty()) {
      return job.name() + ": running";
    }
    long rejected = rejected();
    long written = written(rejected);
    return String.format(Locale.ROOT, "%s: %,d written", job.name(), written)
        + speed.after(written)
        + (rejected == 0 ? "" : String.format(Locale.ROOT, ", %,d rejected", rejected))
        + (cluster.topics().isEmpty()
            ? ""
            : String.format(Locale.ROOT, ", %,d waiting", waiting(ends())));
  }

  private long done() throws InterruptedException {
    long done = 0;
    for (ConnectorSpec sink : job.sinks()) {
      done += sum(cluster.connect().committed(sink.name()));
    }
    return done;
  }

  private Set<String> deadLetterTopics() {
    return job.sinks().stream()
        .flatMap(sink -> Stream.ofNullable(sink.config().get(ConnectorSpec.DEAD_LETTER_TOPIC)))
        .collect(Collectors.toSet());
  }

  long deadLetters() throws InterruptedException {
    Set<String> topics = deadLetterTopics();
    return topics.isEmpty() ? 0 : sum(ends(topics::contains));
  }

  private Map<TopicPartition, Long> ends(Predicate<String> wanted) throws InterruptedException {
    return cluster.topics().isPresent() ? cluster.topics().get().ends(wanted) : Map.of();
  }

  private static long sum(Map<TopicPartition, Long> offsets) {
    return offsets.values().stream().mapToLong(Long::longValue).sum();
  }
}
