package io.millrace.bundle;

import static io.millrace.bundle.Stack.BROKER;
import static io.millrace.bundle.Stack.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.Database;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.InTurn;
import io.millrace.testing.Platform;
import io.millrace.testing.Postgres;
import io.millrace.testing.Worker;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every build tries on Connect 3.9, whichever platform is selected. */
class OldestConnectIT {
  @AutoClose
  private static final Worker WORKER =
      new Worker(
          new Platform("3.9", "standalone", Platform.SELECTED.javaHome()),
          BROKER,
          Stack.FOLDER.resolve("oldest"),
          Stack.PLUGINS.toString(),
          "plugin.discovery=hybrid_fail",
          Stack.QUICK_JVM,
          Stack.SECRETS);

  @AutoClose private final FakeApi api = new FakeApi();
  private final Database database = Postgres.shared().newDatabase();

  @AfterEach
  void removeConnectors() {
    WORKER.deleteAll();
  }

  @Test
  void pluginsAreFoundByScanningTooAndCopyRecords() {
    api.answer(new FakeHubSpot(250));

    WORKER.deploy("oldest-source", Examples.hubSpotSource(api, "oldest"));
    WORKER.deploy("oldest-sink", Examples.postgresSink(database, "oldest"));

    eventually().until(() -> database.count("contacts") == 250);
    assertThat(WORKER.process().output()).doesNotContain("Failed to discover");
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "all"})
  void aRegistryThatIsDownFailsTheTaskAndDropsNoRecord(String tolerance) {
    api.answer(request -> Response.status(503, "{}"));
    String name = "unreadable-" + tolerance;
    BROKER.createTopic(name);
    try (KafkaProducer<String, String> producer = BROKER.producer()) {
      Future<?> unused = producer.send(new ProducerRecord<>(name, "\0\0\0\0\1\0"));
    }
    Map<String, String> sink = Stack.login(database);
    sink.putAll(
        InTurn.map(
            "connector.class",
            "DatabaseSinkConnector",
            "topics",
            name,
            "errors.tolerance",
            tolerance,
            "value.converter",
            "io.millrace.converter.RegistryAvroConverter",
            "value.converter.schema.registry.url",
            api.url(),
            "value.converter.max.retries",
            "0"));

    WORKER.deploy(name, sink);
    eventually().until(() -> !api.requests().isEmpty());
    eventually()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(() -> assertThat(WORKER.trace(name)).contains("HTTP 503", "max.retries"));

    assertThat(WORKER.offset(name).path("kafka_offset").asInt()).isZero();
  }
}
