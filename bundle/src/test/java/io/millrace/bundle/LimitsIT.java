package io.millrace.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.common.value.Notices;
import io.millrace.sink.mongo.MongoCollectionSinkTask;
import io.millrace.source.database.DatabaseSourceTask;
import io.millrace.testing.Mongo;
import io.millrace.testing.SinkDriver;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The rows of docs/limits.md that take a database or a broker. */
class LimitsIT {
  private static final int MIB = 1 << 20;

  @TestFactory
  Stream<DynamicNode> databases() {
    String document = "Document that is written to MongoDB";
    return Limit.tests(
        new Limit("Row that is read from PostgreSQL", 32 * MIB, MIB, "larger than 32 MB")
            .in("text", LimitsIT::select),
        new Limit(document, 16 * MIB, 100, "16 MiB").in("text", n -> insert("x".repeat(n))),
        new Limit(document, 100, 0, "100 levels")
            .in(
                "lists",
                n ->
                    insert(
                        Stream.<Object>iterate(1L, List::of)
                            .skip(n - 1)
                            .findFirst()
                            .orElseThrow())));
  }

  @TestFactory
  Stream<DynamicNode> changeDetection() {
    return Limit.tests(
        new Limit("Key for change detection", 10_000, 10, "limit of 10000 characters")
            .in("an id", n -> detect(1, n)));
  }

  @TestFactory
  @EnabledIfSystemProperty(named = "large", matches = "true")
  Stream<DynamicNode> largeInputs() {
    long heap = Runtime.getRuntime().maxMemory();
    assumeTrue(heap <= 256 * MIB, "it takes -Xmx256m");
    return Limit.tests(
        new Limit(
                "All keys for change detection", (int) (heap / 2), MIB, "half of the worker's heap")
            .in("long ids", n -> detect(n / 5120, 5000)));
  }

  private static void select(int bytes) throws InterruptedException {
    Map<String, String> config =
        Feeding.config("query", "SELECT repeat('x', " + bytes + ") AS body");
    config.putAll(Logged.POSTGRES.newDatabase().settings());
    try (TaskDriver driver = new TaskDriver()) {
      driver.start(new DatabaseSourceTask(), config);
      assertThat(((Struct) driver.next().value()).getString("body").length()).isEqualTo(bytes);
    }
  }

  private static void insert(Object value) {
    try (SinkDriver driver = new SinkDriver()) {
      driver.withoutDeadLetterQueue();
      driver.start(
          new MongoCollectionSinkTask(),
          Map.of("connection.url", Mongo.shared().url(Mongo.shared().newDatabase())));
      driver.deliver(List.of(driver.record(null, Map.of("a", value))));
    }
  }

  private static void detect(int keys, int length) throws InterruptedException {
    Map<String, String> config =
        Feeding.config(
            "name",
            "limits-" + UUID.randomUUID(),
            "query",
            "SELECT lpad(n::text, %d, 'x') AS id FROM generate_series(1, %d) n"
                .formatted(length, keys),
            "key.columns",
            "id",
            "changes.only",
            "true",
            "kafka.bootstrap.servers",
            Stack.BROKER.address());
    config.putAll(Logged.POSTGRES.newDatabase().settings());
    try (TaskDriver driver = new TaskDriver()) {
      driver.start(new DatabaseSourceTask(), config);
      int records = 0;
      while (!Notices.isNotice(driver.next())) {
        records++;
      }
      assertThat(records).isEqualTo(keys);
    }
  }
}
