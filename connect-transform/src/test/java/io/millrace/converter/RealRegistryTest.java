package io.millrace.converter;

import static io.millrace.converter.AvroFixture.converterAt;
import static io.millrace.converter.AvroFixture.roundTrip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.value.JsonWriter;
import io.millrace.common.value.Values;
import io.millrace.testing.Child;
import io.millrace.testing.Downloads;
import io.millrace.testing.SchemaRegistry;
import io.millrace.testing.Servers;
import io.millrace.testing.Shared;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Avro converter against a real registry, and against Confluent's JavaScript client. */
class RealRegistryTest {
  private static final String CLIENT_VERSION = "1.10.1";

  private final SchemaRegistry registry = SchemaRegistry.shared();
  private final Converter converter = converterAt(registry.url());

  @Test
  void keepsForbiddenNamesAndStructsThatShareOne() {
    Schema billing =
        SchemaBuilder.struct().name("address").field("vat", Schema.STRING_SCHEMA).build();
    Schema shipping =
        SchemaBuilder.struct().name("address").field("floor", Schema.INT32_SCHEMA).build();
    List<String> names = List.of("@type", "2fa", "unit price", "a-b", "a_b");
    SchemaBuilder builder =
        SchemaBuilder.struct().field("billing", billing).field("shipping", shipping);
    names.forEach(name -> builder.field(name, Schema.STRING_SCHEMA));
    Struct value =
        new Struct(builder.build())
            .put("billing", new Struct(billing).put("vat", "x"))
            .put("shipping", new Struct(shipping).put("floor", 3));
    names.forEach(name -> value.put(name, name));

    assertThat(roundTrip(converter, "names", value.schema(), value))
        .isEqualTo(new SchemaAndValue(value.schema(), value));
  }

  @Test
  void reportsTheRegistrysReasons() throws Exception {
    converter.fromConnectData("strict", Schema.INT32_SCHEMA, 1);
    registry.call("PUT", "/config/strict-value", "{\"compatibility\":\"BACKWARD\"}");
    Converter lookingUp = converterAt(registry.url(), "auto.register.schemas", "false");

    assertThatThrownBy(() -> converter.fromConnectData("strict", Schema.STRING_SCHEMA, "a"))
        .isInstanceOf(DataException.class)
        .hasMessageContainingAll("'strict-value'", "HTTP 409", "ncompatible");
    assertThat(roundTrip(lookingUp, "strict", Schema.INT32_SCHEMA, 2).value()).isEqualTo(2);
    assertThatThrownBy(() -> lookingUp.fromConnectData("strict", Schema.INT64_SCHEMA, 1L))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("HTTP 404");
    assertThatThrownBy(() -> converter.toConnectData("strict", new byte[] {0, 0, 9, 0, 0}))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("schema 589824");
  }

  @Test
  void followsTheLatestVersionAndItsReferences() throws Exception {
    register(
        "money",
        "{'type':'record','name':'shop.Money','fields':[{'name':'cents','type':'long'}]}",
        List.of());
    List<?> references = List.of(Map.of("name", "shop.Money", "subject", "money", "version", 1));
    String order =
        "{'type':'record','name':'shop.Order','fields':[{'name':'total','type':'shop.Money'}%s]}";
    register("orders-value", order.formatted(""), references);
    Converter latest =
        converterAt(registry.url(), "use.latest.version", "true", "latest.cache.ttl.sec", "0");
    Converter lax =
        converterAt(
            registry.url(), "use.latest.version", "true", "latest.compatibility.strict", "false");
    Map<String, ?> noted = Map.of("total", Map.of("cents", 5L), "note", "gift");

    assertThatThrownBy(() -> latest.fromConnectData("orders", null, noted))
        .hasMessageContaining("field 'note': the registered schema has no such field");
    byte[] old = lax.fromConnectData("orders", null, noted);
    register(
        "orders-value",
        order.formatted(",{'name':'note','type':'string','default':'none'}"),
        references);

    assertThat(JsonWriter.text(converter.toConnectData("orders", old).value()))
        .isEqualTo("{\"total\":{\"cents\":5}}");
    assertThat(JsonWriter.text(latest.toConnectData("orders", old).value()))
        .isEqualTo("{\"total\":{\"cents\":5},\"note\":\"none\"}");
    assertThat(Values.plain(null, roundTrip(latest, "orders", null, noted).value()))
        .isEqualTo(noted);
  }

  @Test
  void confluentsClientReadsOurRecordsAndWeReadItsOwn(@TempDir Path folder) {
    Schema schema =
        SchemaBuilder.struct()
            .name("shop.Line")
            .field("unit price", Decimal.schema(2))
            .field("at", Timestamp.SCHEMA)
            .field("note", SchemaBuilder.string().optional().defaultValue("none").build())
            .field("tags", SchemaBuilder.array(Schema.STRING_SCHEMA).build())
            .field("sizes", SchemaBuilder.map(Schema.INT32_SCHEMA, Schema.BOOLEAN_SCHEMA).build())
            .build();
    Struct value =
        new Struct(schema)
            .put("unit price", new BigDecimal("1.50"))
            .put("at", Date.from(Instant.ofEpochSecond(9)))
            .put("tags", List.of("é😀"))
            .put("sizes", Map.of(42, true));
    Path client =
        Downloads.folder(
            "confluent-client-" + CLIENT_VERSION,
            List.of(
                "npm",
                "install",
                "--prefix=.",
                "--ignore-scripts",
                "--no-audit",
                "--no-fund",
                "--no-package-lock",
                "@confluentinc/schemaregistry@" + CLIENT_VERSION));
    String record = Values.text(converter.fromConnectData("lines", schema, value));
    String script =
        Shared.checkout()
            .resolve(
                "connect-transform/src/test/resources/io/millrace/converter/confluent-client.js")
            .toString();
    ProcessBuilder command =
        new ProcessBuilder(
            "node", "--no-warnings", script, registry.url(), "lines", "offices", record);
    command.environment().put("NODE_PATH", client.resolve("node_modules").toString());
    command.environment().put("no_proxy", Servers.LOOPBACK);

    try (Child node = Child.start(command, folder.resolve("node.log"))) {
      assertThat(node.exitCode()).as(node::output).isZero();
      List<String> lines = node.output().lines().toList();
      assertThat(lines.get(0))
          .isEqualTo(
              """
              {"unit_x20price":{"type":"Buffer","data":[0,150]},"at":9000,"note":null,"tags":["é😀"],"sizes":[{"key":42,"value":true}]}""");
      assertThat(converter.toConnectData("lines", Values.bytes(lines.get(1))))
          .isEqualTo(new SchemaAndValue(schema, value));
      assertThat(
              JsonWriter.text(
                  converter.toConnectData("offices", Values.bytes(lines.get(2))).value()))
          .isEqualTo("{\"city\":\"Zürich\",\"floors\":[3,4]}");
    }
  }

  private void register(String subject, String schema, List<?> references) throws Exception {
    registry.call(
        "POST",
        "/subjects/" + subject + "/versions",
        JsonWriter.text(Map.of("schema", schema.replace('\'', '"'), "references", references)));
  }
}
