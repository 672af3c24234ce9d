package io.millrace.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Starts Apache Kafka's own main classes, with nothing of Millrace on the class path. */
final class StockKafka {
  private StockKafka() {}

  static ProcessBuilder command(List<String> jvmOptions, String... mainAndArguments) {
    List<String> command =
        Child.java(
            "-cp",
            Shared.checkout().resolve("testing/kafka/target/libs") + "/*",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dorg.slf4j.simpleLogger.log.io.millrace=trace");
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
