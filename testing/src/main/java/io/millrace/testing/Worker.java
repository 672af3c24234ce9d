package io.millrace.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stock Connect worker in a JVM of its own, and its REST API. */
public final class Worker implements Servers.Server {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String FIRST_CONNECTOR =
      """
      {"name": "first", "initial_state": "STOPPED", "config": {"connector.class": "WebhookSourceConnector",
       "host": "127.0.0.1", "port": "1", "topic": "unused", "signature.required": "false"}}""";

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String url = "http://" + Servers.LOOPBACK + ":" + Servers.freePort();
  private final Map<String, Map<String, String>> deployed =
      Collections.synchronizedMap(new LinkedHashMap<>());
  private final Platform platform;
  private final Broker broker;
  private final Path folder;
  private final ProcessBuilder command;
  private final Path log;
  private Child process;

  /** A reply of the REST API. */
  public record Answer(int status, JsonNode body) {}

  /** A worker of the selected platform. */
  public Worker(
      Broker broker,
      Path folder,
      String pluginPath,
      String properties,
      List<String> jvmOptions,
      Map<String, String> environment) {
    this(Platform.SELECTED, broker, folder, pluginPath, properties, jvmOptions, environment);
  }

  /** The folder's name is the cluster's; {@code properties} come after those given here. */
  public Worker(
      Platform platform,
      Broker broker,
      Path folder,
      String pluginPath,
      String properties,
      List<String> jvmOptions,
      Map<String, String> environment) {
    if (properties.contains("exactly.once.source.support=enabled")) {
      platform.assumeDistributed("exactly-once sources");
    }
    this.platform = platform;
    this.broker = broker;
    this.folder = folder;
    String config =
        StockKafka.write(
            folder.resolve("worker.properties"),
            """
        bootstrap.servers=%1$s
        listeners=%2$s
        plugin.path=%3$s
        plugin.discovery=service_load
        group.id=%4$s
        config.storage.topic=%4$s-configs
        offset.storage.topic=%4$s-offsets
        status.storage.topic=%4$s-status
        config.storage.replication.factor=1
        offset.storage.replication.factor=1
        status.storage.replication.factor=1
        offset.storage.partitions=1
        status.storage.partitions=1
        key.converter=org.apache.kafka.connect.json.JsonConverter
        value.converter=org.apache.kafka.connect.json.JsonConverter
        config.providers=env
        config.providers.env.class=org.apache.kafka.common.config.provider.EnvVarConfigProvider
        scheduled.rebalance.max.delay.ms=0
        session.timeout.ms=5000
        heartbeat.interval.ms=500
        consumer.session.timeout.ms=5000
        consumer.heartbeat.interval.ms=500
        """
                    .formatted(broker.address(), url, pluginPath, folder.getFileName())
                + (platform.isStandalone()
                    ? "offset.storage.file.filename=" + offsetFile() + "\n"
                    : "")
                + properties);
    command = StockKafka.command(platform, jvmOptions, platform.mainClass(), config);
    if (platform.needsConnectorFile()) {
      command.command().add(StockKafka.write(folder.resolve("first.json"), FIRST_CONNECTOR));
    }
    command.environment().putAll(environment);
    log = folder.resolve("worker.log");
    process = Child.start(command, log);
    awaitReady();
  }

  public String url() {
    return url;
  }

  public Child process() {
    return process;
  }

  /** A standalone worker forgets its connectors, so it is given them again. */
  public void killAndRestart() {
    process.close();
    process = Child.start(command, log);
    awaitReady();
    if (platform.isStandalone()) {
      new LinkedHashMap<>(deployed).forEach(this::deploy);
    }
  }

  /** Creates or updates a connector, and returns what Connect says. */
  public Answer put(String name, Map<String, String> config) {
    Answer answer = call("PUT", "/connectors/" + name + "/config", config);
    if (answer.status() < 300) {
      deployed.put(name, Map.copyOf(config));
    }
    return answer;
  }

  public void deploy(String name, Map<String, String> config) {
    Answer answer = put(name, config);
    assertThat(answer.status()).as("%s", answer.body()).isIn(200, 201);
  }

  public void deleteAll() {
    get("/connectors").forEach(name -> call("DELETE", "/connectors/" + name.asText(), null));
  }

  public JsonNode get(String path) {
    return call("GET", path, null).body();
  }

  /** The stored offset of a connector's first partition; a missing node while there is none. */
  public JsonNode offset(String connector) {
    return get("/connectors/" + connector + "/offsets").at("/offsets/0/offset");
  }

  /** The stack trace of the connector's first task; empty unless it has failed. */
  public String trace(String connector) {
    return get("/connectors/" + connector + "/status").at("/tasks/0/trace").asText();
  }

  /**
   * A line for all that the worker stored of these kinds: {@code configs}, {@code offsets} or
   * {@code status}. A standalone worker stores only its latest offsets.
   */
  public String stored(String... kinds) {
    if (platform.isStandalone()) {
      return List.of(kinds).contains("offsets") ? offsetsInFile() : "";
    }
    return Stream.of(kinds)
        .flatMap(kind -> broker.records(folder.getFileName() + "-" + kind).stream())
        .map(record -> record.key() + " " + record.value())
        .collect(joining("\n"));
  }

  /** Waits out a rebalance, which answers 409. */
  public Answer call(String method, String path, @Nullable Object body) {
    if (method.equals("DELETE")) {
      deployed.remove(path.replace("/connectors/", ""));
    }
    return await()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofMinutes(2))
        .until(() -> send(method, path, body), answer -> answer.status() != 409);
  }

  @Override
  public void close() {
    process.close();
  }

  private Path offsetFile() {
    return folder.resolve("connect.offsets");
  }

  private String offsetsInFile() {
    try {
      byte[] file = Files.exists(offsetFile()) ? Files.readAllBytes(offsetFile()) : new byte[0];
      // Keys and values are JSON within Java's serial form, and each key begins a list.
      return new String(file, UTF_8).replaceAll("\\R", " ").replace("[\"", "\n[\"");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void awaitReady() {
    process.waitUntil(() -> send("GET", "/health", null).status() == 200);
    if (platform.needsConnectorFile()) {
      call("DELETE", "/connectors/first", null);
    }
  }

  private Answer send(String method, String path, @Nullable Object body)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + path))
            .header("Content-Type", "application/json")
            .method(
                method,
                HttpRequest.BodyPublishers.ofString(
                    body == null ? "" : JSON.writeValueAsString(body)))
            .build();
    HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
    return new Answer(response.statusCode(), JSON.readTree(response.body()));
  }
}
