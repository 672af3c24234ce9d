package io.millrace.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.storage.FileRoots;
import io.millrace.testing.Broker;
import io.millrace.testing.Child;
import io.millrace.testing.Servers;
import io.millrace.testing.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** A stock worker with a heap of 512 MB, on which runs are timed. */
final class Track implements Servers.Server {
  private static final long LOOK_EVERY_MS = 50;
  private static final Duration LONGEST_STALL = Duration.ofSeconds(30);
  private static final Pattern HEAP_AFTER_COLLECTION = Pattern.compile("->(\\d+)M\\(");
  private static final AtomicInteger RUNS = new AtomicInteger();

  private final Worker worker;
  private final Path collections;

  /**
   * What one run took.
   *
   * @param perSecond from the first records to the last, which leaves out the connector's start
   * @param seconds from posting the config to the last record
   * @param heapMegabytes the most that any garbage collection left
   */
  record Timing(double perSecond, double seconds, double cpuSecondsPerMillion, int heapMegabytes) {}

  /** Workers whose folders have one name form a cluster. */
  Track(Broker broker, Path folder, Path plugins, String properties, List<String> jvmOptions) {
    collections = folder.resolve("gc.log");
    List<String> options = new ArrayList<>(jvmOptions);
    options.addAll(List.of("-Xms512m", "-Xmx512m", "-Xlog:gc:file=" + collections));
    worker =
        Servers.untilExit(
            new Worker(
                broker,
                folder,
                plugins.toAbsolutePath().toString(),
                properties,
                options,
                Map.of(FileRoots.VARIABLE, Rig.FOLDER.toString())));
  }

  /** Repeats a run until the JVM has compiled what it needs. */
  void warmUp(Workload workload, Contender contender, Load load, Duration least) {
    Instant warm = Instant.now().plus(least);
    while (Instant.now().isBefore(warm)) {
      run(workload, contender, load, false);
    }
  }

  Timing time(Workload workload, Contender contender, Load load) {
    return run(workload, contender, load, true);
  }

  @Override
  public void close() {
    worker.close();
  }

  private Timing run(Workload workload, Contender contender, Load load, boolean counts) {
    String name = "run-" + RUNS.incrementAndGet();
    Run run = workload.prepare(contender, load, name);
    try {
      Map<String, String> config = new HashMap<>(contender.config());
      config.putAll(run.config());
      run.backlog().ifPresent(backlog -> buildUp(backlog, name, config));
      int logged = Files.readString(collections).length();
      if (counts) {
        collectGarbage();
      }
      long posted = System.nanoTime();
      if (run.backlog().isPresent()) {
        worker.call("PUT", "/connectors/" + name + "/resume", null);
      } else {
        worker.deploy(name, config);
      }
      long first = awaitProgress(run, 1, name);
      long started = System.nanoTime();
      Duration cpuBefore = cpu();
      long records = awaitProgress(run, load.records(), name) - first;
      long ended = System.nanoTime();
      Timing timing =
          new Timing(
              records * 1e9 / (ended - started),
              (ended - posted) / 1e9,
              cpu().minus(cpuBefore).toNanos() / 1e3 / records,
              HEAP_AFTER_COLLECTION
                  .matcher(Files.readString(collections).substring(logged))
                  .results()
                  .mapToInt(found -> Integer.parseInt(found.group(1)))
                  .max()
                  .orElse(0));
      worker.deleteAll();
      if (counts) {
        run.check().run();
      }
      return timing;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    } finally {
      run.cleanUp().run();
    }
  }

  private void buildUp(Run.Backlog backlog, String name, Map<String, String> config) {
    String connector = "/connectors/" + name;
    worker.deploy(name, config);
    worker
        .process()
        .waitUntil(
            () -> worker.get(connector + "/offsets").path("offsets").size() >= backlog.positions());
    worker.call("PUT", connector + "/stop", null);
    worker.process().waitUntil(() -> worker.get(connector + "/status").path("tasks").isEmpty());
    backlog.changes().run();
  }

  // So that the garbage of earlier runs does not count.
  private void collectGarbage() {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    String pid = Long.toString(worker.process().handle().pid());
    Child child =
        Child.start(
            new ProcessBuilder(jcmd.toString(), pid, "GC.run"),
            collections.resolveSibling("jcmd.log"));
    assertThat(child.exitCode()).as(child::output).isZero();
  }

  private long awaitProgress(Run run, long goal, String connector) throws InterruptedException {
    long before = 0;
    Instant moved = Instant.now();
    for (long now = run.progress().getAsLong(); ; now = run.progress().getAsLong()) {
      if (now >= goal) {
        return now;
      }
      moved = now == before ? moved : Instant.now();
      Duration stall = Duration.between(moved, Instant.now());
      if (stall.toSeconds() > 2) {
        assertThat(worker.trace(connector)).isEmpty();
        assertThat(stall).as("no progress after %d records", now).isLessThan(LONGEST_STALL);
      }
      before = now;
      Thread.sleep(LOOK_EVERY_MS);
    }
  }

  private Duration cpu() {
    return worker.process().handle().info().totalCpuDuration().orElseThrow();
  }
}
