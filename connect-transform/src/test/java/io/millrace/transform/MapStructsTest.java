package io.millrace.transform;

import static io.millrace.transform.Records.configured;
import static io.millrace.transform.Records.keyed;
import static io.millrace.transform.Records.mapping;
import static io.millrace.transform.Records.record;
import static io.millrace.transform.Records.throughKafkasConverter;
import static io.millrace.transform.Records.withSchema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.millrace.common.schema.Schemas;
import io.millrace.common.value.JsonWriter;
import io.millrace.common.value.Members;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MapStructsTest {
  private static final Schema TIER =
      SchemaBuilder.string().optional().defaultValue("basic").build();
  private static final Schema PLAN =
      SchemaBuilder.struct()
          .optional()
          .field("tier", TIER)
          .field("seats", Schema.INT16_SCHEMA)
          .build();
  private static final Schema ACCOUNT =
      SchemaBuilder.struct()
          .name("Account")
          .field("id", Schema.INT32_SCHEMA)
          .field("tier", TIER)
          .field("plan", PLAN)
          .field("since", org.apache.kafka.connect.data.Date.SCHEMA)
          .field("labels", SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.STRING_SCHEMA).build())
          .build();

  private static Struct account() {
    return new Struct(ACCOUNT)
        .put("id", 1)
        .put("plan", new Struct(PLAN).put("seats", (short) 3))
        .put("since", Date.from(Instant.parse("2024-03-01T00:00:00Z")))
        .put("labels", Map.of("env", "Prod", "team", "a"));
  }

  private static Struct apply(Transformation<SinkRecord> transform, Struct value) {
    SinkRecord mapped = transform.apply(record(value));
    Struct result = (Struct) mapped.value();
    result.validate();
    assertThat(mapped.valueSchema()).isSameAs(result.schema());
    return result;
  }

  @ParameterizedTest
  @ValueSource(strings = {"drop", "keep"})
  void aNullWithASchemaDefaultIsStillNullAfterTheConverter(String unmapped) {
    String fields = unmapped.equals("keep") ? "no: id" : "{tier: tier, plan: plan}";

    assertThat(
            throughKafkasConverter(mapping(fields, "unmapped", unmapped).apply(record(account()))))
        .contains("\"tier\":null,\"plan\":{\"tier\":null,");
  }

  @Test
  void fieldsKeepTheirTypesAndOneTheSchemaLacksIsLeftOut() {
    Struct result =
        apply(
            mapping(
                "{no: ID, seats: plan.seats, day: since, text: {from: since, type: string}, env: labels.env, gone: gone}"),
            account());

    assertThat(result.schema().name()).isEqualTo("Account");
    assertThat(Members.copy(result))
        .containsExactly(
            entry("no", 1),
            entry("seats", (short) 3),
            entry("day", account().get("since")),
            entry("text", "2024-03-01"),
            entry("env", "Prod"));
  }

  @Test
  void typesGiveTheirSchemasEvenForNull() {
    Schema schema =
        apply(
                mapping(
                    """
        a: {from: tier, type: int32}
        b: {from: tier, type: decimal, scale: 2}
        c: {jq: .tier, type: date}
        d: {from: tier, type: time}
        e: {from: tier, type: timestamp}
        f: {from: tier, steps: {split: ","}, type: int64}
        g: {from: id, type: string, required: true}
        """),
                account())
            .schema();

    assertThat(schema.fields())
        .map(Field::schema)
        .containsExactly(
            Schema.OPTIONAL_INT32_SCHEMA,
            Decimal.builder(2).optional().build(),
            Schemas.DATE,
            Schemas.TIME,
            Schemas.TIMESTAMP,
            Schemas.list(Schema.OPTIONAL_INT64_SCHEMA),
            Schema.STRING_SCHEMA);
  }

  @Test
  void theSchemaIsDerivedOnceForEachInputSchema() {
    MapFields<SinkRecord> transform = mapping("{id: id, twice: {jq: .id * 2}}");
    Schema first = apply(transform, account()).schema();

    Struct other = (Struct) transform.apply(withSchema(record(Map.of("id", 2.5)))).value();

    assertThat(other.get("id")).isEqualTo(2.5);
    assertThat(apply(transform, account().put("id", 5)).schema()).isSameAs(first);
  }

  @Test
  void aDecimalWithoutAScaleWidens() {
    MapFields<SinkRecord> transform = mapping("n: {from: tier, type: decimal}");

    assertThat(
            Stream.of("7", "0.05", "1.5")
                .map(text -> apply(transform, account().put("tier", text)).get("n").toString()))
        .containsExactly("7", "0.05", "1.50");
  }

  @Test
  void keepingChangesFieldsInsideMapsAndNullObjects() {
    MapFields<SinkRecord> transform =
        mapping("{labels.env: {steps: lowercase}, plan.tier: {steps: trim}}", "unmapped", "keep");

    Struct result = apply(transform, account().put("plan", null));

    assertThat(result.get("labels")).isEqualTo(Map.of("env", "prod", "team", "a"));
    assertThat(result.get("plan")).isNull();
    assertThat(apply(transform, account()).getStruct("plan").get("seats")).isEqualTo((short) 3);
  }

  @Test
  void aStructKeyCanBeReadIntoASchemalessValue() {
    Object mapped =
        mapping("{day: $key.since, all: {merge: [$key.plan, .]}}")
            .apply(keyed(account(), Map.of("a", 1L)))
            .value();

    assertThat(JsonWriter.text(mapped))
        .isEqualTo("{\"day\":\"2024-03-01\",\"all\":{\"tier\":null,\"seats\":3,\"a\":1}}");
  }

  @Test
  void jqKeepsTheTypesOfFieldsThatStay() {
    Struct result =
        apply(
            configured(new Jq<>(), "expression", "del(.tier) | .half = .id / 2 | .plan.seats += 1"),
            account());

    assertThat(result.schema().field("tier")).isNull();
    assertThat(Members.copy(result))
        .contains(
            entry("id", 1),
            entry("half", 0.5),
            entry("since", account().get("since")),
            entry("labels", account().get("labels")));
    assertThat(result.getStruct("plan").get("seats")).isEqualTo((short) 4);
  }

  @Test
  void jqWidensAFieldThatOutgrowsItsType() {
    Struct result =
        apply(
            configured(new Jq<>(), "expression", "{id: 3000000000, since: \"long ago\", tier: 1}"),
            account());

    assertThat(Members.copy(result))
        .containsExactly(entry("id", 3000000000L), entry("since", "long ago"), entry("tier", 1L));
  }

  @Test
  void textThatIsNoLongerATimestampLosesThatName() {
    SinkRecord typed = mapping("at: {from: since, type: timestamp}").apply(record(account()));

    SinkRecord year = configured(new Jq<SinkRecord>(), "expression", ".at |= .[0:4]").apply(typed);

    assertThat(year.valueSchema().field("at").schema()).isEqualTo(Schema.OPTIONAL_STRING_SCHEMA);
  }

  @Test
  void matchesComparesAStructsDateAndSeesItsNull() {
    Matches<SinkRecord> matches =
        configured(
            new Matches<>(),
            "filter",
            "[{field: since, op: '=', value: 2024-03-01}, {field: tier, op: '=', value: null}]");

    assertThat(matches.test(record(account()))).isTrue();
  }
}
