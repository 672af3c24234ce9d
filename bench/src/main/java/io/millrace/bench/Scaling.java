package io.millrace.bench;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Times a job that waits for its API on 1, 2 and 4 tasks over two workers, and prints the table.
 */
final class Scaling {
  private static final int RECORDS_PER_TASK = 12_000;

  private Scaling() {}

  static void run(Rig rig, Workload workload) {
    System.out.println("| Tasks | Records/s | Range | Ratio |\n|--:|--:|--:|--:|");
    List<Track> workers = rig.start(2, workload.direction(), Contender.millrace(workload));
    Track track = workers.get(0);
    track.warmUp(workload, onTasks(workload, 4), load(4), Duration.ofSeconds(20));
    double single = 0;
    for (int tasks = 1; tasks <= 4; tasks *= 2) {
      Contender contender = onTasks(workload, tasks);
      Load load = load(tasks);
      Spread<Double> rates =
          Spread.of(
              Stream.generate(() -> track.time(workload, contender, load).perSecond())
                  .limit(3)
                  .toList(),
              rate -> rate);
      single = tasks == 1 ? rates.median() : single;
      System.out.printf(
          Locale.ROOT,
          "| %d | %,.0f | %,.0f to %,.0f | %.2f |%n",
          tasks,
          rates.median(),
          rates.least(),
          rates.most(),
          rates.median() / single);
    }
    workers.forEach(Track::close);
  }

  private static Load load(int tasks) {
    return new Load(Shape.MANY_TABLES, tasks * RECORDS_PER_TASK);
  }

  private static Contender onTasks(Workload workload, int tasks) {
    // Kafka's default would give the one partition of every topic to the same task.
    String lines =
        """
        tasks.max=%d
        consumer.override.partition.assignment.strategy=org.apache.kafka.clients.consumer.RoundRobinAssignor
        """
            .formatted(tasks);
    return Contender.of("Millrace", workload, Contender.FAST_JSON, workload.settings() + lines);
  }
}
