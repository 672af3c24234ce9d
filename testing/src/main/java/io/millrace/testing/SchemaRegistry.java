package io.millrace.testing;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A real schema registry on loopback: Apicurio, in memory, speaking Confluent's protocol. */
public final class SchemaRegistry implements Servers.Server {
  private static final String VERSION = "2.3.1.Final";
  private static @Nullable SchemaRegistry shared;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final int port = Servers.freePort();
  private final Child process;

  private SchemaRegistry() {
    Path folder =
        Downloads.folder(
            "apicurio-" + VERSION,
            List.of(
                "mvn",
                "-B",
                "-q",
                "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:unpack",
                "-Dartifact=io.apicurio:apicurio-registry-app:" + VERSION + ":tar.gz:all",
                "-DoutputDirectory=."));
    List<String> command =
        Child.java(
            "-Xmx512m",
            "-XX:TieredStopAtLevel=1",
            "-Dquarkus.http.host=" + Servers.LOOPBACK,
            "-Dquarkus.http.port=" + port,
            "-jar",
            "apicurio-registry-app-" + VERSION + "-runner.jar");
    process =
        Child.start(
            new ProcessBuilder(command).directory(folder.toFile()), folder.resolve(port + ".log"));
  }

  /** The registry that the tests of one JVM share; each should use subjects of its own. */
  public static synchronized SchemaRegistry shared() {
    if (shared == null) {
      SchemaRegistry registry = Servers.untilExit(new SchemaRegistry());
      registry.process.waitUntil(() -> registry.call("GET", "/subjects", "").startsWith("["));
      shared = registry;
    }
    return shared;
  }

  public String url() {
    return "http://" + Servers.LOOPBACK + ":" + port + "/apis/ccompat/v6";
  }

  /** The body of the reply, which must be a success. */
  public String call(String method, String path, String json)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url() + path))
            .timeout(Duration.ofSeconds(30))
            .header("Content-Type", "application/vnd.schemaregistry.v1+json")
            .method(method, HttpRequest.BodyPublishers.ofString(json))
            .build();
    HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new IOException(
          method + " " + path + ": " + response.statusCode() + " " + response.body());
    }
    return response.body();
  }

  @Override
  public void close() {
    process.close();
  }
}
