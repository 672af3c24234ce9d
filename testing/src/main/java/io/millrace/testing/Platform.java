package io.millrace.testing;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Path;
import java.util.List;

/** What a stock worker is: a version of Connect, its mode, and the Java that runs it. */
public record Platform(String connect, String mode, Path javaHome) {
  public static final Platform DEFAULT =
      new Platform("4.4", "distributed", Path.of(System.getProperty("java.home")));

  /** That of the end-to-end tests. Their command line runs on the same Java. */
  public static final Platform SELECTED =
      new Platform(
          System.getProperty("worker.connect", DEFAULT.connect),
          System.getProperty("worker.mode", DEFAULT.mode),
          Path.of(System.getProperty("worker.java", DEFAULT.javaHome.toString())));

  public Platform {
    if (!List.of("3.9", "4.4").contains(connect)
        || !List.of("standalone", "distributed").contains(mode)) {
      throw new IllegalArgumentException(
          "A worker is 3.9 or 4.4, and standalone or distributed; not " + connect + " " + mode);
    }
  }

  public boolean isStandalone() {
    return mode.equals("standalone");
  }

  public boolean hasPluginMetrics() {
    return !isOldest();
  }

  /** Skips a test of something that a standalone worker does not have. */
  public void assumeDistributed(String feature) {
    assumeFalse(isStandalone(), "Standalone Connect has no " + feature);
  }

  /** Started without one, such a worker finds no converter or transform in its plugin path. */
  boolean needsConnectorFile() {
    return isOldest() && isStandalone();
  }

  Path libraries() {
    return Shared.checkout()
        .resolve(isOldest() ? "testing/connect-3.9" : "testing/kafka")
        .resolve("target/libs");
  }

  String mainClass() {
    return "org.apache.kafka.connect.cli."
        + (isStandalone() ? "ConnectStandalone" : "ConnectDistributed");
  }

  private boolean isOldest() {
    return connect.equals("3.9");
  }
}
