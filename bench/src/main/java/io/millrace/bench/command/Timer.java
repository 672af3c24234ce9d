package io.millrace.bench.command;

import io.millrace.bench.Spread;
import io.millrace.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs commands in a folder, and makes a table of their times and memory. */
final class Timer {
  private static final Pattern PEAK = Pattern.compile("VmHWM:\\s+(\\d+) kB");

  private final Path script;
  private final Path folder;
  private final Map<String, List<Run>> runs = new LinkedHashMap<>();

  private record Run(double seconds, long megabytes) {}

  Timer(Path home, Path folder) {
    this.script = home.resolve("bin/millrace");
    this.folder = folder;
  }

  /** Adds a run to a row. The command must succeed, and print what matches {@code expected}. */
  void time(String row, String arguments, String expected) throws Exception {
    time(row, arguments, expected, command -> {});
  }

  /** The same for a command that waits for its user, who is asked until it has ended. */
  void time(String row, String arguments, String expected, Consumer<Child> user) throws Exception {
    long began = System.nanoTime();
    try (Child command = start(arguments)) {
      long kilobytes = 0;
      while (command.handle().isAlive()) {
        kilobytes = Math.max(kilobytes, peakKilobytes(command.handle()));
        user.accept(command);
        Thread.sleep(10);
      }
      Run run = new Run((System.nanoTime() - began) / 1e9, kilobytes / 1024);
      if (command.exitCode() != 0 || !Pattern.compile(expected).matcher(command.output()).find()) {
        throw new IllegalStateException(
            "millrace " + arguments + " should print " + expected + ":\n" + command.output());
      }
      runs.computeIfAbsent(row, first -> new ArrayList<>()).add(run);
    }
  }

  Child start(String arguments) throws IOException {
    List<String> line = new ArrayList<>(List.of("sh", script.toString()));
    line.addAll(List.of(arguments.split(" ", -1)));
    ProcessBuilder command = new ProcessBuilder(line).directory(folder.toFile());
    command.environment().put("XDG_CONFIG_HOME", folder.resolve("config").toString());
    return Child.start(command, Files.createTempFile(folder, "command", ".log"));
  }

  void print() {
    System.out.println("| Command | Seconds (range) | Peak RSS, MB |\n|---|--:|--:|");
    runs.forEach(
        (row, own) -> {
          Spread<Run> spread = Spread.of(own, Run::seconds);
          System.out.printf(
              Locale.ROOT,
              "| %s | %.1f (%.1f to %.1f) | %,d |%n",
              row,
              spread.median().seconds(),
              spread.least().seconds(),
              spread.most().seconds(),
              own.stream().mapToLong(Run::megabytes).max().orElseThrow());
        });
  }

  // Linux keeps the highest value so far.
  private static long peakKilobytes(ProcessHandle process) {
    try {
      Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
      return peak.find() ? Long.parseLong(peak.group(1)) : 0;
    } catch (IOException endedMeanwhile) {
      return 0;
    }
  }
}
