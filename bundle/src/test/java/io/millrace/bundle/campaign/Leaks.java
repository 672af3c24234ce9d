package io.millrace.bundle.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.Child;
import io.millrace.testing.Platform;
import io.millrace.testing.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a worker without connectors still holds, as Linux shows it. */
final class Leaks {
  // Those of the JVM, of Jetty, and of the pools that Connect keeps for itself.
  private static final Pattern IDLE_POOL =
      Pattern.compile(
          "(qtp|Session-HouseKeeper|SourceTaskOffsetCommitter|ForwardRequestExecutor|StartAndStopExecutor|C CompilerThread|Connector-Scheduler).*");
  // The JDK and the libraries each start one of these at their first use, for all connectors.
  private static final List<String> ONE_EACH =
      List.of(
          "Cleaner-",
          "Cleaner-",
          "CompletableFutureDelayScheduler",
          "ForkJoinPool.commonPool-delayScheduler",
          "BufferPoolPruner--thread-",
          "response-input-stream-timeout-scheduler",
          "mysql-cj-abandoned-connection-cleanup");
  private static final Pattern THREAD = Pattern.compile("(?m)^\"(.*)\" #");

  private final Worker worker;
  private final Path folder;
  private final Set<String> threadsAtStart;

  Leaks(Worker worker, Path folder) throws IOException {
    this.folder = folder;
    this.worker = worker;
    threadsAtStart = Set.copyOf(threads());
  }

  static String dumpThreads(Worker worker, Path file) throws IOException {
    Files.deleteIfExists(file);
    String jcmd = Platform.SELECTED.javaHome().resolve("bin/jcmd").toString();
    String pid = Long.toString(worker.process().handle().pid());
    Child child = Child.start(new ProcessBuilder(jcmd, pid, "Thread.print"), file);
    assertThat(child.exitCode()).as(child::output).isZero();
    return child.output();
  }

  /** The threads that it did not have at its start, and its connections to these ports. */
  List<String> find(Set<Integer> ports) throws IOException {
    List<String> leaks = new ArrayList<>(threads());
    leaks.removeIf(name -> threadsAtStart.contains(name) || IDLE_POOL.matcher(name).matches());
    ONE_EACH.forEach(leaks::remove);
    Set<String> sockets = new HashSet<>();
    for (Path descriptor : descriptors()) {
      sockets.add(Files.readSymbolicLink(descriptor).toString());
    }
    for (String table : List.of("net/tcp", "net/tcp6")) {
      for (String line : Files.readAllLines(process().resolve(table))) {
        String[] cells = line.strip().split(" +", -1);
        if (sockets.contains("socket:[" + cells[9] + "]")) {
          int port = Integer.parseInt(cells[2].replaceAll(".*:", ""), 16);
          if (ports.contains(port)) {
            leaks.add("a connection to " + port);
          }
        }
      }
    }
    return leaks;
  }

  /** Their names without digits. */
  private List<String> threads() throws IOException {
    return THREAD
        .matcher(dumpThreads(worker, folder.resolve("threads.txt")))
        .results()
        .map(found -> found.group(1).replaceAll("\\d", ""))
        .toList();
  }

  private List<Path> descriptors() throws IOException {
    try (Stream<Path> entries = Files.list(process().resolve("fd"))) {
      return entries.toList();
    }
  }

  private Path process() {
    return Path.of("/proc/" + worker.process().handle().pid());
  }
}
