package io.millrace.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Times Millrace, its rivals and Connect's ceiling at each workload, and prints their table. */
final class Race {
  private static final int TIMED_RUNS = 3;

  private static final String LOOP = "Plain driver loop";

  private final Rig rig;
  private final Duration warmUp;
  private final Predicate<String> isChosen;
  private final Map<Direction, Result> ceilings = new EnumMap<>(Direction.class);

  /** A median, and the cells of the table that follow it. */
  record Result(double perSecond, String cells) {
    static Result of(Supplier<Track.Timing> run) {
      List<Track.Timing> timings = Stream.generate(run).limit(TIMED_RUNS).toList();
      Spread<Track.Timing> spread = Spread.of(timings, Track.Timing::perSecond);
      Track.Timing median = spread.median();
      int heap = timings.stream().mapToInt(Track.Timing::heapMegabytes).max().orElseThrow();
      return new Result(
          median.perSecond(),
          String.format(
              Locale.ROOT,
              "%,.0f to %,.0f | " + (heap == 0 ? "|" : "%.1f | %d"),
              spread.least().perSecond(),
              spread.most().perSecond(),
              median.cpuSecondsPerMillion(),
              heap));
    }
  }

  Race(Rig rig, Predicate<String> isChosen, Duration warmUp) {
    this.warmUp = warmUp;
    this.rig = rig;
    this.isChosen = isChosen;
    System.out.println(
        """
        | Workload | Contender | Records/s | Range | CPU, s a million | Heap, MB | Millrace's ratio |
        |---|---|--:|--:|--:|--:|--:|""");
  }

  void run(String name, Workload workload) {
    Map<String, Supplier<Result>> rows = new LinkedHashMap<>();
    List<Contender> contenders = new ArrayList<>(workload.rivals());
    contenders.add(0, Contender.millrace(workload));
    contenders.add(
        1,
        Contender.of(
            "Millrace, Kafka's converter", workload, Contender.KAFKAS_JSON, workload.settings()));
    contenders.forEach(contender -> rows.put(contender.label(), () -> time(workload, contender)));
    if (workload instanceof LoopWorkload loop) {
      rows.put(LOOP, () -> time(loop));
    }
    Ceiling ceiling = new Ceiling(rig.topics(), workload.direction());
    if (isChosen.test(Ceiling.LABEL)) {
      // Timed first, which also warms the broker up for the others.
      Result most =
          ceilings.computeIfAbsent(workload.direction(), any -> time(ceiling, ceiling.contender()));
      rows.put(Ceiling.LABEL, () -> most);
    }

    double millrace = Double.NaN;
    for (Map.Entry<String, Supplier<Result>> row : rows.entrySet()) {
      if (isChosen.test(row.getKey())) {
        Result result = row.getValue().get();
        double ratio = millrace / result.perSecond;
        System.out.printf(
            Locale.ROOT,
            "| %s | %s | %,.0f | %s | " + (Double.isNaN(ratio) ? "|%n" : "%.2f |%n"),
            name,
            row.getKey(),
            result.perSecond,
            result.cells,
            ratio);
        millrace = row.getKey().equals(contenders.get(0).label()) ? result.perSecond : millrace;
      }
    }
  }

  private Result time(Workload workload, Contender contender) {
    if (rig.plugins(contender).isEmpty()) {
      return new Result(contender.peer().orElseThrow().stated(), "absent; its stated figure | |");
    }
    Load load = new Load(Shape.USUAL, contender.records());
    try (Track track = rig.start(1, workload.direction(), contender).get(0)) {
      track.warmUp(workload, contender, load, warmUp);
      return Result.of(() -> track.time(workload, contender, load));
    }
  }

  private static Result time(LoopWorkload workload) {
    Load load = new Load(Shape.USUAL, workload.records());
    // Ready in memory, so that the loop's clock covers only the driver.
    List<Map<String, Object>> records =
        load.parts().get(0).numbers().mapToObj(load.shape()::record).toList();
    workload.loop(load, records);
    return Result.of(() -> new Track.Timing(workload.loop(load, records), 0, 0, 0));
  }
}
