package io.millrace.transform;

import static io.millrace.transform.Records.configured;
import static io.millrace.transform.Records.json;
import static io.millrace.transform.Records.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.value.JsonWriter;
import io.millrace.common.value.Numbers;
import io.millrace.common.value.Values;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferSchemaTest {
  private static Struct infer(InferSchema<SinkRecord> transform, String value) {
    Struct struct = (Struct) transform.apply(record(json(value))).value();
    struct.validate();
    return struct;
  }

  @Test
  void emptyAndMixedValuesLoseNothingAndLaterOnesHaveTheirOwnTypes() {
    InferSchema<SinkRecord> transform = configured(new InferSchema<>());

    Struct first =
        infer(
            transform,
            "{`tags`:[],`note`:null,`n`:[1,2.5],`lines`:[{`sku`:`a`},{`sku`:`b`,`qty`:2}]}");
    Struct second = infer(transform, "{`tags`:[7],`note`:{`by`:true}}");

    assertThat(Values.fields(first))
        .isEqualTo(
            json(
                "{`tags`:[],`note`:null,`n`:[1.0,2.5],`lines`:[{`sku`:`a`,`qty`:null},{`sku`:`b`,`qty`:2}]}"));
    assertThat(second.get("tags")).isEqualTo(List.of(7L));
    assertThat(second.getStruct("note").get("by")).isEqualTo(true);
  }

  @Test
  void untypedFieldsCanWaitForTheirType() {
    InferSchema<SinkRecord> transform = configured(new InferSchema<>(), "untyped", "omit");

    assertThat(infer(transform, "{`a`:1,`b`:null,`c`:[]}").schema().fields())
        .map(Field::name)
        .containsExactly("a");
    assertThat(infer(transform, "{`b`:2}").schema().fields())
        .map(Field::name)
        .containsExactly("a", "b");
  }

  @Test
  void aNarrowerRecordKeepsTheSchemaAndAnotherTopicHasItsOwn() {
    InferSchema<SinkRecord> transform = configured(new InferSchema<>());
    Schema schema = infer(transform, "{`a`:1.5,`b`:`x`}").schema();

    SinkRecord other =
        transform.apply(new SinkRecord("other", 0, null, null, null, Map.of("c", 1L), 0));

    assertThat(other.valueSchema().fields()).map(Field::name).containsExactly("c");
    assertThat(infer(transform, "{`a`:1}").schema()).isSameAs(schema);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      [9007199254740993,2.5]        | [9007199254740993.0,2.5]
      [0.5,0.12345678901234567890]  | [0.50000000000000000000,0.12345678901234567890]
      [1,true,[2],{`a`:1}]          | ["1","true","[2]","{\\"a\\":1}"]
      [{`a`:1},`b`]                 | ["{\\"a\\":1}","b"]
      """)
  void widensWithoutLosingADigit(String list, String expected) {
    assertThat(
            JsonWriter.text(infer(configured(new InferSchema<>()), "{`n`:" + list + "}").get("n")))
        .isEqualTo(expected);
  }

  @Test
  void objectsOfOneNameKeepTheirOwnFields() {
    Struct struct =
        infer(
            configured(new InferSchema<>()),
            "{`billing`:{`address`:{`vat`:1}},`shipping`:{`address`:{`dock`:2}}}");

    assertThat(struct.getStruct("billing").getStruct("address").schema().name())
        .isEqualTo("Record.billing.address");
    assertThat(Values.fields(struct.getStruct("shipping").getStruct("address")))
        .containsOnlyKeys("dock");
  }

  @Test
  void aRecordPastTheLimitIsRefusedAndLeavesNoTrace() {
    InferSchema<SinkRecord> transform = configured(new InferSchema<>());
    Schema schema = infer(transform, "{`a`:1}").schema();
    Map<String, Integer> byId =
        IntStream.range(0, 2001).boxed().collect(Collectors.toMap(id -> "id" + id, id -> id));

    assertThatThrownBy(() -> transform.apply(record(Map.of("users", byId))))
        .hasMessageContaining("field 'users'")
        .hasMessageContaining("2000 fields");
    assertThat(infer(transform, "{`a`:2}").schema()).isSameAs(schema);
  }

  @Property(seed = "3", tries = 300)
  void noValueIsLostAsTheSchemaWidens(@ForAll("streams") List<Object> values) {
    InferSchema<SinkRecord> transform = configured(new InferSchema<>());
    List<SinkRecord> records =
        values.stream().map(value -> record(Collections.singletonMap("v", value))).toList();

    for (SinkRecord record : records) {
      Struct struct = (Struct) transform.apply(record).value();
      struct.validate();
      assertNothingLost(record.value(), Values.fields(struct));
    }
  }

  private static void assertNothingLost(Object before, Object after) {
    if (before == null) {
      assertThat(after).isNull();
    } else if (after instanceof String) {
      assertThat(after).isEqualTo(Values.text(before));
    } else if (before instanceof Map<?, ?> fields) {
      fields.forEach((name, field) -> assertNothingLost(field, ((Map<?, ?>) after).get(name)));
    } else if (before instanceof List<?> items) {
      assertThat((List<?>) after).hasSameSizeAs(items);
      IntStream.range(0, items.size())
          .forEach(i -> assertNothingLost(items.get(i), ((List<?>) after).get(i)));
    } else if (before instanceof Number) {
      assertThat(Numbers.decimal(after)).isEqualByComparingTo(Numbers.decimal(before));
    } else {
      assertThat(after).isEqualTo(before);
    }
  }

  @Provide
  Arbitrary<List<Object>> streams() {
    return values(2).list().ofMinSize(1).ofMaxSize(3);
  }

  private static Arbitrary<Object> values(int depth) {
    Arbitrary<Object> single =
        Arbitraries.<Object>oneOf(
                Arbitraries.longs(),
                Arbitraries.doubles(),
                Arbitraries.bigDecimals(),
                Arbitraries.<Object>of(true, "1", "text"))
            .injectNull(0.1);
    if (depth == 0) {
      return single;
    }
    return Arbitraries.<Object>oneOf(
        single,
        values(depth - 1).list().ofMaxSize(3),
        Arbitraries.maps(Arbitraries.of("a", "b", "c"), values(depth - 1)).ofMaxSize(2));
  }
}
