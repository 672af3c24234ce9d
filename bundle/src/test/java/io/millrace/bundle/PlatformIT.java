package io.millrace.bundle;

import static io.millrace.bundle.Stack.BROKER;
import static io.millrace.bundle.Stack.WORKER;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.value.JsonWriter;
import io.millrace.testing.Database;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.InTurn;
import io.millrace.testing.Platform;
import io.millrace.testing.Postgres;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class PlatformIT {
  @Test
  void theSharedWorkerIsTheSelectedOne() throws IOException {
    Platform platform = Platform.SELECTED;

    assertThat(WORKER.get("/").path("version").asText()).startsWith(platform.connect() + ".");
    assertThat(WORKER.process().handle().info().command())
        .contains(platform.javaHome().resolve("bin/java").toRealPath().toString());
    assertThat(
            BROKER
                .admin()
                .listTopics()
                .names()
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .contains("worker-configs"))
        .isEqualTo(!platform.isStandalone());
  }

  @Test
  void aRegistryOutageIsWaitedOutAsTheDocsSay() {
    Database database = Postgres.shared().newDatabase();
    BROKER.createTopic("awaited");
    try (FakeApi registry = new FakeApi();
        KafkaProducer<String, String> producer = BROKER.producer()) {
      String schema = "{'type':'record','name':'Row','fields':[{'name':'n','type':'int'}]}";
      registry.answerInTurn(
          Response.status(503, "{}"),
          Response.status(503, "{}"),
          Response.json(JsonWriter.text(Map.of("schema", schema.replace('\'', '"')))));
      Future<?> unused = producer.send(new ProducerRecord<>("awaited", "\0\0\0\0\1\16"));
      Map<String, String> sink = Stack.login(database);
      sink.putAll(
          InTurn.map(
              "connector.class", "DatabaseSinkConnector",
              "topics", "awaited",
              "value.converter", "io.millrace.converter.RegistryAvroConverter",
              "value.converter.schema.registry.url", registry.url(),
              "value.converter.retries.wait.ms", "10",
              "value.converter.max.retries",
                  Platform.SELECTED.connect().equals("3.9") ? "1000" : "0",
              "errors.retry.timeout", "-1"));
      database.execute("CREATE TABLE awaited (n int)");

      WORKER.deploy("awaited", sink);

      Stack.eventually()
          .until(() -> database.count("awaited") > 0 || !WORKER.trace("awaited").isEmpty());
      assertThat(database.rows("SELECT n FROM awaited"))
          .as(() -> WORKER.trace("awaited"))
          .containsExactly("7");
    } finally {
      WORKER.deleteAll();
    }
  }
}
