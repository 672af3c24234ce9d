package io.millrace.bundle.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.common.storage.FileRoots;
import io.millrace.testing.Release;
import io.millrace.testing.Worker;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Two workers, and an operator who restarts the tasks that Connect itself has failed. */
final class Cluster {
  private final List<Worker> workers = new ArrayList<>();
  private final List<String> restarts = new ArrayList<>();

  Cluster(World world, boolean isExactlyOnce) {
    Path plugins = Release.unpack("plugins", world.folder.resolve("plugins"));
    // A task waits for the transaction that a killed one left open.
    String properties =
        "offset.flush.interval.ms=1000\n"
            + (isExactlyOnce
                ? "exactly.once.source.support=enabled\nproducer.transaction.timeout.ms=20000\n"
                : "");
    List<String> jvm = new ArrayList<>(World.JVM);
    jvm.addAll(
        List.of(
            "-Dorg.slf4j.simpleLogger.log.io.millrace=info",
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
            "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
            "-XX:+ExitOnOutOfMemoryError"));
    Map<String, String> environment =
        Map.of(FileRoots.VARIABLE, world.folder + File.pathSeparator + world.quota.folder());
    for (String name : List.of("first", "second")) {
      Path folder = world.folder.resolve(name).resolve("cluster");
      workers.add(
          world.own(
              new Worker(world.broker, folder, plugins.toString(), properties, jvm, environment)));
    }
  }

  List<Worker> workers() {
    return workers;
  }

  /** The first line of each failure that took a restart. */
  List<String> restarts() {
    return restarts;
  }

  /** Repeats a request until the cluster has taken it. */
  JsonNode call(String method, String path, Object body) {
    return await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(500))
        .atMost(World.PATIENCE)
        .ignoreExceptions()
        .until(
            () -> workers.get(0).call(method, path, body),
            answer -> answer.status() < 300 || (answer.status() == 404 && method.equals("DELETE")))
        .body();
  }

  void deploy(String name, Map<String, String> config) {
    call("PUT", "/connectors/" + name + "/config", config);
  }

  /** Restarts what has failed. A failure of Millrace's own ends the campaign. */
  void tend() {
    for (JsonNode connector : call("GET", "/connectors?expand=status", null)) {
      JsonNode status = connector.path("status");
      String name = status.path("name").asText();
      List<String> traces = status.findValuesAsText("trace");
      for (String trace : traces) {
        assertThat(trace).as(name).doesNotContain("at io.millrace.");
        restarts.add(name + ": " + trace.lines().findFirst().orElseThrow());
      }
      if (!traces.isEmpty()) {
        call("POST", "/connectors/" + name + "/restart?includeTasks=true&onlyFailed=true", null);
      }
    }
  }
}
