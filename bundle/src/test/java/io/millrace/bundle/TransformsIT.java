package io.millrace.bundle;

import static io.millrace.bundle.Stack.BROKER;
import static io.millrace.bundle.Stack.WORKER;
import static io.millrace.bundle.Stack.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.Database;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.Postgres;
import io.millrace.testing.SchemaRegistry;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transforms and converters together, from an API to PostgreSQL, in a stock worker. */
class TransformsIT {
  private static final String REPLY =
      """
      [{"id":1,"@type":"a","2fa":true,"unit price":"1.234,5","a-b":1,"a_b":2,"note":"x\\u0000y","day":"31.01.2025",
        "billing":{"address":{"zip":"007"}},"shipping":{"address":{"at":"2025-01-31T10:00:00.123456+02:00"}}},
       {"id":2,"@type":"test"},
       {"id":3,"@type":"a","2fa":null,"unit price":"1,505","shipping":{"address":{"at":"2025-01-31T08:00:00Z"}}},
       {"id":4,"@type":"a","day":"31.02.2025"},
       {"id":5,"@type":"a","2fa":null,"unit price":"2","shipping":{"address":{"at":"2025-01-31T08:00:00Z"}}}]""";
  private static final String MAPPING =
      """
      id: {type: int64}
      2fa: 2fa
      sum: {type: int32}
      zip: billing.address.zip
      price: {from: unit price, type: decimal, scale: 2, locale: de-DE}
      day: {type: date, format: dd.MM.yyyy}
      at: {from: shipping.address.at, type: timestamp}
      note: {steps: [{replace: {text: "\\0", with: ""}}]}
      """;

  @AutoClose private final FakeApi api = new FakeApi();

  @AfterEach
  void removeConnectors() {
    WORKER.deleteAll();
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "envelope", "avro"})
  void typedValuesArriveExactlyWithAndWithoutASchema(String form) {
    api.answerInTurn(Response.json(REPLY));
    Database database = Postgres.shared().newDatabase();
    database.execute(
        "CREATE TABLE contacts (id bigint PRIMARY KEY, \"2fa\" boolean DEFAULT true, sum int, zip text, price numeric, day date, at timestamptz, note text)");
    String topic = "typed-" + form;
    Map<String, String> source = Examples.numbers(api, topic);
    source.putAll(converter(form));
    if (!form.equals("json")) {
      source.putAll(
          Map.of(
              "transforms", "infer", "transforms.infer.type", "io.millrace.transform.InferSchema"));
    }
    Map<String, String> sink = Examples.postgresSink(database, topic);
    sink.putAll(converter(form));
    sink.putAll(
        Map.of(
            "transforms",
            "drop,add,map",
            "transforms.map.fields",
            MAPPING,
            "transforms.add.type",
            "io.millrace.transform.Jq",
            "transforms.add.expression",
            ". + {sum: (.[\"a-b\"] + .a_b)}",
            "transforms.drop.type",
            "org.apache.kafka.connect.transforms.Filter",
            "transforms.drop.predicate",
            "test",
            "predicates",
            "test",
            "predicates.test.type",
            "io.millrace.transform.Matches",
            "predicates.test.filter",
            "{field: '@type', op: '=', value: test}"));
    sink.putAll(
        Map.of(
            "errors.tolerance",
            "all",
            "errors.deadletterqueue.topic.name",
            topic + ".rejected",
            "errors.deadletterqueue.topic.replication.factor",
            "1"));

    WORKER.deploy(topic + "-source", source);
    WORKER.deploy(topic + "-sink", sink);

    eventually()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(
            () ->
                assertThat(
                        database.rows(
                            "SELECT id, \"2fa\"::text, sum, zip, price, day, (at AT TIME ZONE 'UTC')::text, note FROM contacts ORDER BY id"))
                    .as(() -> WORKER.trace(topic + "-source") + WORKER.trace(topic + "-sink"))
                    .containsExactly(
                        "1|true|3|007|1234.50|2025-01-31|2025-01-31 08:00:00.123456|xy",
                        "5|NULL|NULL|NULL|2.00|NULL|2025-01-31 08:00:00|NULL"));
    eventually()
        .untilAsserted(
            () ->
                assertThat(BROKER.records(topic + ".rejected"))
                    .extracting(ConsumerRecord::key)
                    .containsExactly("3", "4"));
    eventually()
        .atMost(Duration.ofSeconds(30))
        .until(() -> WORKER.offset(topic + "-source").path("run.records").asInt() == 5);
  }

  private static Map<String, String> converter(String form) {
    return form.equals("avro")
        ? Map.of(
            "value.converter",
            "io.millrace.converter.RegistryAvroConverter",
            "value.converter.schema.registry.url",
            SchemaRegistry.shared().url())
        : Map.of("value.converter.schemas.enable", Boolean.toString(form.equals("envelope")));
  }
}
