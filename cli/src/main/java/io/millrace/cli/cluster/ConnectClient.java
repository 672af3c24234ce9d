package io.millrace.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.cli.job.ConnectorSpec;
import io.millrace.cli.terminal.Failure;
import io.millrace.common.http.Credential;
import io.millrace.common.value.JsonWriter;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The part of Connect's REST API that the command line uses. */
public final class ConnectClient {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final OkHttpClient http;
  private final HttpUrl base;
  private final Credential credential;

  /**
   * How a connector is doing.
   *
   * @param state the connector's own, such as RUNNING; empty where there is no such connector
   * @param failure why the connector or one of its tasks has failed, if it has
   */
  public record Status(String state, int tasks, Optional<String> failure) {
    public boolean exists() {
      return !state.isEmpty();
    }
  }

  ConnectClient(HttpUrl base, Credential credential, OkHttpClient.Builder http) {
    this.http = http.readTimeout(PATIENCE).build();
    this.base = base;
    this.credential = credential;
  }

  /** What Connect and the connector find wrong with its settings. */
  public List<String> problems(ConnectorSpec connector) throws InterruptedException {
    JsonNode result =
        found(
            call(
                "PUT",
                body(connector),
                "connector-plugins",
                connector.className(),
                "config",
                "validate"));
    List<String> problems = new ArrayList<>();
    for (JsonNode setting : result.path("configs")) {
      String name = setting.at("/value/name").asText();
      setting
          .at("/value/errors")
          .forEach(
              error ->
                  problems.add(
                      error.asText().contains(name)
                          ? error.asText()
                          : name + ": " + error.asText()));
    }
    return problems;
  }

  /** Creates the connector or updates it in place, and has it run. */
  public void deploy(ConnectorSpec connector) throws InterruptedException {
    // The failure of an earlier run would be taken for this one's.
    if (status(connector.name()).failure().isPresent()) {
      stop(connector.name());
    }
    update(connector);
    call("PUT", Map.of(), "connectors", connector.name(), "resume");
  }

  public void update(ConnectorSpec connector) throws InterruptedException {
    call("PUT", body(connector), "connectors", connector.name(), "config");
  }

  public void createStopped(ConnectorSpec connector) throws InterruptedException {
    call(
        "POST",
        Map.of("name", connector.name(), "config", body(connector), "initial_state", "STOPPED"),
        "connectors");
  }

  /**
   * The connector must be stopped. Of all that it has stored, only {@code kept} stay with its
   * consumer group.
   */
  public void deleteWithOffsets(String name, Map<TopicPartition, Long> kept)
      throws InterruptedException {
    call("DELETE", null, "connectors", name, "offsets");
    if (!kept.isEmpty()) {
      List<?> offsets =
          kept.entrySet().stream()
              .map(
                  offset ->
                      Map.of(
                          "partition",
                              Map.of(
                                  "kafka_topic",
                                  offset.getKey().topic(),
                                  "kafka_partition",
                                  offset.getKey().partition()),
                          "offset", Map.of("kafka_offset", offset.getValue())))
              .toList();
      call("PATCH", Map.of("offsets", offsets), "connectors", name, "offsets");
    }
    call("DELETE", null, "connectors", name);
  }

  public Status status(String name) throws InterruptedException {
    JsonNode status = call("GET", null, "connectors", name, "status");
    return new Status(
        status.at("/connector/state").asText(),
        status.path("tasks").size(),
        Stream.concat(Stream.of(status.path("connector")), status.path("tasks").valueStream())
            .filter(part -> part.path("state").asText().equals("FAILED"))
            .map(part -> Traces.causes(part.path("trace").asText()))
            .findFirst());
  }

  /** The connectors that there are, with their settings as they were posted. */
  public List<ConnectorSpec> connectors() throws InterruptedException {
    List<ConnectorSpec> connectors = new ArrayList<>();
    for (JsonNode name : found(call("GET", null, "connectors"))) {
      connectors.add(
          new ConnectorSpec(
              name.asText(), texts(call("GET", null, "connectors", name.asText(), "config"))));
    }
    return connectors;
  }

  /** Stops the connector's tasks; its settings and offsets stay. */
  public void stop(String name) throws InterruptedException {
    call("PUT", Map.of(), "connectors", name, "stop");
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!status(name).equals(new Status("STOPPED", 0, Optional.empty()))) {
      if (Instant.now().isAfter(deadline)) {
        throw new Failure(name + " did not stop within " + PATIENCE.toSeconds() + " s");
      }
      Thread.sleep(PAUSE.toMillis());
    }
  }

  public List<Map<String, String>> sourceOffsets(String source) throws InterruptedException {
    return offsets(source).map(entry -> texts(entry.path("offset"))).toList();
  }

  public Map<TopicPartition, Long> committed(String sink) throws InterruptedException {
    return offsets(sink)
        .collect(
            Collectors.toMap(
                entry ->
                    new TopicPartition(
                        entry.at("/partition/kafka_topic").asText(),
                        entry.at("/partition/kafka_partition").asInt()),
                entry -> entry.at("/offset/kafka_offset").asLong()));
  }

  private static Map<String, String> texts(JsonNode object) {
    return object
        .propertyStream()
        .collect(Collectors.toMap(Map.Entry::getKey, field -> field.getValue().asText()));
  }

  private static Map<String, String> body(ConnectorSpec connector) {
    return connector.with("name", connector.name()).config();
  }

  /** For a reply that every Connect cluster gives. */
  private JsonNode found(JsonNode reply) {
    if (reply.isMissingNode()) {
      throw new Failure(base.redact() + " is not Connect's REST API");
    }
    return reply;
  }

  private Stream<JsonNode> offsets(String name) throws InterruptedException {
    return call("GET", null, "connectors", name, "offsets").path("offsets").valueStream();
  }

  /** The reply; a missing node for a 404. A rebalance, which answers 409 or 503, is waited out. */
  private JsonNode call(String method, @Nullable Map<String, ?> body, String... path)
      throws InterruptedException {
    HttpUrl.Builder url = base.newBuilder();
    Stream.of(path).forEach(url::addPathSegment);
    Request request =
        credential.sign(
            new Request.Builder()
                .url(url.build())
                .method(
                    method,
                    body == null
                        ? null
                        : RequestBody.create(
                            JsonWriter.text(body), MediaType.get("application/json")))
                .build());
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      try (Response response = http.newCall(request).execute()) {
        if (response.code() == 404) {
          return JSON.missingNode();
        }
        if (response.code() == 401 || response.code() == 403) {
          throw new Failure(
              "Connect at "
                  + base.redact()
                  + " answered "
                  + response.code()
                  + "; see --client-config for a login");
        }
        JsonNode reply = JSON.readTree(response.body().bytes());
        if (response.isSuccessful()) {
          return reply;
        }
        if ((response.code() != 409 && response.code() != 503) || Instant.now().isAfter(deadline)) {
          throw new Failure(
              "Connect answered " + response.code() + ": " + reply.path("message").asText());
        }
      } catch (IOException e) {
        throw new Failure("Cannot talk to Connect at " + base.redact(), e);
      }
      Thread.sleep(PAUSE.toMillis());
    }
  }
}
