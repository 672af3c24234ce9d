package io.millrace.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts Apache Kafka's own main classes, with nothing of Millrace on the class path. */
final class StockKafka {
  private StockKafka() {}

  /** With the newest Kafka, on the Java of these tests. */
  static ProcessBuilder command(List<String> jvmOptions, String... mainAndArguments) {
    return command(Platform.DEFAULT, jvmOptions, mainAndArguments);
  }

  static ProcessBuilder command(
      Platform platform, List<String> jvmOptions, String... mainAndArguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                platform.javaHome().resolve("bin/java").toString(),
                "-cp",
                platform.libraries() + "/*",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-Dorg.slf4j.simpleLogger.log.io.millrace=trace"));
    command.addAll(jvmOptions);
    command.addAll(List.of(mainAndArguments));
    return new ProcessBuilder(command);
  }

  static String write(Path file, String properties) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, properties).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
