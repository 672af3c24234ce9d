package io.millrace.cli;

import io.millrace.source.task.RunEnd;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** Follows one job through what Connect and the brokers tell. Counts begin when this is made. */
final class JobWatch {
  private static final Pattern CAUSE =
      Pattern.compile(
          "(?m)^(?:Caused by: )?[\\w.$]+(?:Exception|Error)(?:: |$)(.*(?:\\R(?!\\tat |Caused by: ).*)*)");

  private final Job job;
  private final Cluster cluster;
  private final long rejectedBefore;
  private final long doneBefore;

  JobWatch(Job job, Cluster cluster) throws InterruptedException {
    this.job = job;
    this.cluster = cluster;
    rejectedBefore = deadLetters();
    doneBefore = done();
  }

  void throwIfFailed() throws InterruptedException {
    for (ConnectorSpec connector : job.connectors()) {
      Optional<String> trace = cluster.connect().failure(connector.name());
      if (trace.isPresent()) {
        throw new Failure(connector.name() + " failed: " + causes(trace.get()));
      }
    }
  }

  /** The end markers of a run, once each partition of each source has stored its own. */
  Optional<List<RunEnd>> endsOfRun(String runId) throws InterruptedException {
    List<RunEnd> all = new ArrayList<>();
    for (ConnectorSpec source : job.sources()) {
      List<RunEnd> ends =
          cluster.connect().runEnds(source.name()).stream()
              .filter(end -> end.id().equals(runId))
              .toList();
      if (ends.isEmpty() || ends.size() < ends.get(0).partitions()) {
        return Optional.empty();
      }
      all.addAll(ends);
    }
    return Optional.of(all);
  }

  /** Where the topics of the job's sinks end now. */
  Map<TopicPartition, Long> ends() throws InterruptedException {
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

  long rejected() throws InterruptedException {
    return deadLetters() - rejectedBefore;
  }

  long written() throws InterruptedException {
    return Math.max(0, done() - doneBefore - rejected());
  }

  String summary() throws InterruptedException {
    if (job.sinks().isEmpty()) {
      return job.name() + ": running";
    }
    long rejected = rejected();
    return String.format(Locale.ROOT, "%s: %,d written", job.name(), written())
        + (rejected == 0 ? "" : String.format(Locale.ROOT, ", %,d rejected", rejected))
        + (cluster.topics().isEmpty()
            ? ""
            : String.format(Locale.ROOT, ", %,d waiting", waiting(ends())));
  }

  /** The messages of a stack trace, less those in which Connect only says that a task ended. */
  static String causes(String trace) {
    List<String> messages =
        CAUSE
            .matcher(trace)
            .results()
            .map(cause -> cause.group(1).strip())
            .filter(message -> !message.isEmpty())
            .distinct()
            .toList();
    List<String> telling =
        messages.stream()
            .filter(
                message ->
                    !message.startsWith("Exiting Worker")
                        && !message.startsWith("Tolerance exceeded"))
            .toList();
    return telling.isEmpty() ? trace.lines().findFirst().orElse("") : String.join(": ", telling);
  }

  private long done() throws InterruptedException {
    long done = 0;
    for (ConnectorSpec sink : job.sinks()) {
      done += sum(cluster.connect().committed(sink.name()));
    }
    return done;
  }

  private long deadLetters() throws InterruptedException {
    List<String> topics =
        job.sinks().stream()
            .flatMap(sink -> Stream.ofNullable(sink.config().get(ConnectorSpec.DEAD_LETTER_TOPIC)))
            .toList();
    return topics.isEmpty() ? 0 : sum(ends(topics::contains));
  }

  private Map<TopicPartition, Long> ends(Predicate<String> wanted) throws InterruptedException {
    return cluster.topics().isPresent() ? cluster.topics().get().ends(wanted) : Map.of();
  }

  private static long sum(Map<TopicPartition, Long> offsets) {
    return offsets.values().stream().mapToLong(Long::longValue).sum();
  }
}
