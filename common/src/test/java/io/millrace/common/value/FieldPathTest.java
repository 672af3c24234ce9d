package io.millrace.common.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.config.Node;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FieldPathTest {
  private static final Object RECORD =
      Node.parse(
              """
              {a.b: literal, a: {b: nested, c: 1}, " E-Mail ": x, "Price [EUR]": 5, No.: 7, Sub.Total: 9,
               none: null, lines: [{sku: p}, {qty: 2}, {sku: q}], Twin: 1, TWIN: 2}
              """)
          .value();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.b          | "literal"
          a["b"]       | "nested"
          A.C          | 1
          e-mail       | "x"
          Price [EUR]  | 5
          no.          | 7
          sub.total    | 9
          none.below   | null
          lines[0].sku | "p"
          lines[-1]    | {"sku":"q"}
          lines[*].sku | ["p",null,"q"]
          TWIN         | 2
          """)
  void reads(String path, String json) {
    assertThat(JsonWriter.text(FieldPath.parse(path).read(RECORD))).isEqualTo(json);
  }

  @ParameterizedTest
  @ValueSource(strings = {"nope", "a.nope", "a.c.d", "lines[3]", "lines[-4]", "a[0]", "lines.sku"})
  void tellsAbsentFromNull(String path) {
    assertThat(FieldPath.parse(path).read(RECORD)).isSameAs(Members.ABSENT);
  }

  @Test
  void refusesToChooseBetweenSpellings() {
    assertThatThrownBy(() -> FieldPath.parse("twin").read(RECORD))
        .hasMessageContaining("'Twin' or 'TWIN'");
  }

  @Test
  void findsTheSchemaOfWhatItReads() {
    Schema line = SchemaBuilder.struct().field("Qty", Schema.INT32_SCHEMA).build();
    Schema order = SchemaBuilder.struct().field("lines", SchemaBuilder.array(line)).build();

    assertThat(FieldPath.parse("lines[0].qty").schemaIn(order)).isEqualTo(Schema.INT32_SCHEMA);
    assertThat(FieldPath.parse("lines[*].qty").schemaIn(order))
        .isEqualTo(SchemaBuilder.array(Schema.INT32_SCHEMA).build());
    assertThat(FieldPath.parse("lines[0].sku").schemaIn(order)).isNull();
  }

  @Test
  void removesFromACopy() {
    Map<String, Object> copy =
        Members.copy(Map.of("a", Map.of("b", 1, "c", 2), "d", Map.of("e", 3)));

    Stream.of("A.b", "d.e", "a.c.nope").forEach(path -> FieldPath.parse(path).removeFrom(copy));

    assertThat(copy).isEqualTo(Map.of("a", Map.of("c", 2)));
  }
}
