package io.millrace.converter;

import static io.millrace.converter.JsonDifferentialTest.configured;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.config.Version;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the converter differs from Kafka's on purpose, and what it refuses. */
class FastJsonConverterTest {
  private static final Schema TIERED =
      SchemaBuilder.struct()
          .field("tier", SchemaBuilder.string().optional().defaultValue("basic").build())
          .field("seats", SchemaBuilder.int32().defaultValue(1).build())
          .build();

  private final Converter plain =
      configured(new FastJsonConverter(), Map.of("schemas.enable", "false"));
  private final Converter enveloped = configured(new FastJsonConverter(), Map.of());

  @Test
  void isFoundAsAServiceWithItsVersion() {
    assertThat(ServiceLoader.load(Converter.class))
        .hasAtLeastOneElementOfType(FastJsonConverter.class);
    assertThat(ServiceLoader.load(HeaderConverter.class))
        .hasAtLeastOneElementOfType(FastJsonConverter.class);
    assertThat(((Versioned) plain).version()).isEqualTo(Version.CURRENT);
  }

  @Test
  void convertsHeadersAndTombstones() {
    try (FastJsonConverter headers = new FastJsonConverter()) {
      headers.configure(Map.of("converter.type", "header"));
      byte[] json = headers.fromConnectHeader("t", "h", Schema.INT8_SCHEMA, (byte) 7);

      assertThat(headers.toConnectHeader("t", "h", json))
          .isEqualTo(new SchemaAndValue(Schema.INT8_SCHEMA, (byte) 7));
      assertThat(headers.fromConnectData("t", null, null)).isNull();
      assertThat(headers.toConnectData("t", null)).isEqualTo(SchemaAndValue.NULL);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "9223372036854775808",
        "12345678901234567890.123456789012345678",
        "-0.10000000000000000001"
      })
  void keepsEveryDigitOfASchemalessNumber(String digits) {
    Object value = Map.of("n", new BigDecimal(digits));

    assertThat(write(plain, null, value)).isEqualTo("{\"n\":" + digits + "}");
    assertThat(read(plain, "{\"n\":" + digits + "}").value()).isEqualTo(value);
  }

  @Test
  void writesSchemalessDatesAndStructs() {
    Object value = List.of(Date.from(Instant.EPOCH), new Struct(TIERED).put("seats", 2));

    assertThat(write(plain, null, value))
        .isEqualTo("[\"1970-01-01T00:00:00Z\",{\"tier\":null,\"seats\":2}]");
  }

  @Test
  void keepsANullThatHasADefault() {
    assertThat(write(plain, TIERED, new Struct(TIERED))).isEqualTo("{\"tier\":null,\"seats\":1}");

    Struct read = (Struct) read(enveloped, write(enveloped, TIERED, new Struct(TIERED))).value();

    assertThat(read.getWithoutDefault("tier")).isNull();
    assertThat(read.getWithoutDefault("seats")).isEqualTo(1);
  }

  @Test
  void readsPlainRecordsByAConfiguredSchema() {
    String schema =
        """
        {"type": "struct", "fields": [
          {"field": "tier", "type": "string", "optional": true, "default": "basic"},
          {"field": "seats", "type": "int32", "default": 1}]}""";
    Converter converter = configured(new FastJsonConverter(), Map.of("schema.content", schema));

    assertThat(read(converter, "{\"other\":[{}],\"seats\":3.0}"))
        .isEqualTo(
            new SchemaAndValue(TIERED, new Struct(TIERED).put("tier", "basic").put("seats", 3)));
    assertThatThrownBy(
            () -> converter.configure(Map.of("schema.content", "{\"type\":\"strng\"}"), false))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("schema.content", "did you mean 'string'?");
  }

  @Test
  void padsADecimalButNeverRoundsIt() {
    Schema money = Decimal.schema(2);

    assertThat(read(enveloped, write(enveloped, money, new BigDecimal("1.5"))).value())
        .isEqualTo(new BigDecimal("1.50"));
    assertThatThrownBy(() -> write(enveloped, money, new BigDecimal("1.505")))
        .hasMessage("1.505 does not fit a scale of 2");
    assertThatThrownBy(() -> write(enveloped, money, new BigDecimal("1e999999999")))
        .hasMessageContaining("does not fit");
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -0.0})
  void readsBackFloatsThatKafkasConverterTurnsToZero(Double number) {
    Converter kafka = configured(new JsonConverter(), Map.of());
    String json = write(enveloped, Schema.FLOAT64_SCHEMA, number);

    assertThat(json).isEqualTo(write(kafka, Schema.FLOAT64_SCHEMA, number));
    assertThat(read(enveloped, json).value()).isEqualTo(number);
    assertThat(read(kafka, json).value()).isEqualTo(0.0);
  }

  @Test
  void writesOnlyTheRemainingBytesOfABuffer() {
    ByteBuffer slice = ByteBuffer.wrap(new byte[] {1, 2, 3}, 1, 1);

    assertThat(write(plain, Schema.BYTES_SCHEMA, slice)).isEqualTo("\"Ag==\"");
    assertThat(slice.remaining()).isEqualTo(1);
  }

  @Test
  void carriesTheDefaultOfAStruct() {
    String json =
        """
        {"schema":{"type":"struct","fields":[{"type":"struct","fields":[{"type":"int8","optional":false,"field":"x"}],\
        "optional":false,"default":{"x":4},"field":"at"}],"optional":false},"payload":%s}""";

    SchemaAndValue read = read(enveloped, json.formatted("{}"));

    assertThat(write(enveloped, read.schema(), read.value()))
        .isEqualTo(json.formatted("{\"at\":{\"x\":4}}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      int8    | 300     | 300 is out of range for int8
      int32   | 1.5     | 1.5 is not a whole number
      int64   | 1e999999999 | is not a whole number
      int64   | 9223372036854775808 | is not a whole number of at most 64 bits
      int32   | "12"    | expected int32, found '12'
      float   | 1e300   | 1e300 is out of range for float32
      double  | "1.5"   | expected float64, found '1.5'
      string  | 5       | expected string, found 5
      boolean | "true"  | expected boolean, found 'true'
      bytes   | {}      | expected Base64 text, found an object
      bytes   | "!!"    | Illegal character
      string  | null    | a required string is null or absent
      """)
  void namesTheFieldThatDoesNotFitItsType(String type, String value, String problem) {
    String json =
        """
        {"schema":{"type":"struct","fields":[{"field":"lines","type":"array","items":
          {"type":"struct","fields":[{"field":"n","type":"%s"}]}}]},"payload":{"lines":[{"n":%s}]}}""";

    assertThatThrownBy(() -> read(enveloped, json.formatted(type, value)))
        .isInstanceOf(DataException.class)
        .hasMessageContainingAll("field 'lines[0].n': ", problem);
  }

  @Test
  void namesTheFieldThatCannotBeWritten() {
    assertThatThrownBy(() -> write(plain, null, Map.of("a", List.of(1, Map.of("b", Locale.ROOT)))))
        .isInstanceOf(DataException.class)
        .hasMessage(
            "Cannot write JSON: field 'a[1].b': java.util.Locale is not a type of Connect data");
    assertThatThrownBy(() -> write(plain, Schema.INT32_SCHEMA, "7"))
        .hasMessageContaining("expected int32");
    assertThat(write(plain, null, List.of(1))).isEqualTo("[1]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "7",
        "{\"payload\":1}",
        "{\"schema\":null,\"payload\":1,\"more\":2}",
        "{\"schema\":null,\"payload\":1}{}"
      })
  void refusesWhatIsNoEnvelopeEvenAfterOneThatOpensAlike(String json) {
    assertThat(read(enveloped, "{\"schema\":null,\"payload\":1}").value()).isEqualTo(1L);

    assertThatThrownBy(() -> read(enveloped, json))
        .isInstanceOf(DataException.class)
        .hasMessageContaining("set schemas.enable=false");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{\"a\":1", "{\"a\":1} {\"a\":2}", "[1,]", "<html>", "\"open", "1e99999999999"})
  void refusesBrokenJson(String json) {
    assertThatThrownBy(() -> read(plain, json))
        .isInstanceOf(DataException.class)
        .hasMessageStartingWith("Cannot read JSON");
  }

  @Test
  void refusesInputPastItsLimits() {
    List<Object> circle = new ArrayList<>();
    circle.add(circle);
    String deepest = "[".repeat(200) + "]".repeat(200);

    assertThat(write(plain, null, read(plain, deepest).value())).isEqualTo(deepest);
    assertThatThrownBy(() -> read(plain, "[" + deepest + "]"))
        .hasMessageContaining("nesting depth");
    assertThatThrownBy(() -> read(enveloped, "{\"schema\":" + "[".repeat(100_000)))
        .hasMessageContaining("nesting depth");
    assertThatThrownBy(() -> read(plain, "9".repeat(100_000)))
        .hasMessageContaining("Number value length");
    assertThatThrownBy(() -> write(plain, null, circle))
        .hasMessageContaining("limit of 200 levels");
  }

  @Test
  void servesSeveralThreadsAtOnce() {
    List<SchemaAndValue> records =
        IntStream.range(0, 5000)
            .mapToObj(i -> new SchemaAndValue(SchemaBuilder.int32().version(i % 7).build(), i))
            .toList();

    assertThat(
            records.parallelStream()
                .map(sent -> read(enveloped, write(enveloped, sent.schema(), sent.value())))
                .toList())
        .isEqualTo(records);
  }

  private static String write(Converter converter, Schema schema, Object value) {
    return new String(converter.fromConnectData("t", schema, value), UTF_8);
  }

  private static SchemaAndValue read(Converter converter, String json) {
    return converter.toConnectData("t", json.getBytes(UTF_8));
  }
}
