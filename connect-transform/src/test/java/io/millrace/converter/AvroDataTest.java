package io.millrace.converter;

import static io.millrace.converter.AvroFixture.roundTrip;
import static io.millrace.converter.RandomData.comparable;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.value.JsonReader;
import io.millrace.common.value.JsonWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Between Connect data and Avro. jqwik closes the instance after each property. */
class AvroDataTest implements AutoCloseable {
  private final AvroFixture registry = new AvroFixture();
  private final Converter converter = registry.converter();

  @AfterEach
  @Override
  public void close() {
    registry.close();
  }

  @Property(seed = "6", tries = 300)
  void anyValueSurvivesAndIsValidAvro(@ForAll long seed) throws IOException {
    RandomData data = new RandomData(seed);
    Schema schema =
        SchemaBuilder.struct().field("a", data.schema(3)).field("b", data.schema(2)).build();
    Object value = data.present(schema);

    byte[] record = converter.fromConnectData("t", schema, value);
    SchemaAndValue read = converter.toConnectData("t", record);

    assertThat(read.schema()).isEqualTo(schema);
    assertThat(comparable(read.value())).isEqualTo(comparable(value));
    BinaryDecoder payload = DecoderFactory.get().binaryDecoder(record, 5, record.length - 5, null);
    String text = registry.schemas.get(ByteBuffer.wrap(record).getInt(1) - 1);
    new GenericDatumReader<>(new org.apache.avro.Schema.Parser().parse(text)).read(null, payload);
    assertThat(payload.isEnd()).isTrue();
    byte[] cut = Arrays.copyOf(record, Math.max(4, record.length - 1));
    assertThatThrownBy(() -> converter.toConnectData("t", cut)).isInstanceOf(DataException.class);
  }

  @Test
  void spellsADecimalAsConfluentDoesAndNeverRoundsIt() {
    Schema money = Decimal.schema(2);

    assertThat(converter.fromConnectData("t", money, new BigDecimal("1.5")))
        .asHexString()
        .isEqualTo("00000000010096");
    assertThat(roundTrip(converter, "t", money, new BigDecimal("1.5")).value())
        .isEqualTo(new BigDecimal("1.50"));
    assertThat(registry.lastSchema())
        .isEqualTo(
            "{'type':'bytes','scale':2,'precision':64,'connect.version':1,'connect.parameters':{'scale':'2'},"
                + "'connect.name':'org.apache.kafka.connect.data.Decimal','logicalType':'decimal'}");
    assertThatThrownBy(() -> converter.fromConnectData("t", money, new BigDecimal("1.505")))
        .hasMessageContaining("1.505 does not fit a scale of 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'type':'bytes','logicalType':'decimal','precision':4}  | 02 07 | 7 | 'precision':4
      {'type':'fixed','name':'M','size':3,'logicalType':'decimal','precision':6,'scale':2} | ff ff 6a | -1.50 | 'name':'M','size':3
      {'type':'long','logicalType':'timestamp-micros'}        | 02    | 1 | timestamp-micros
      {'type':'string','logicalType':'uuid'}                  | 02 61 | "a" | uuid
      {'type':'int','logicalType':'date'}                     | 02    | "1970-01-02" | 'date'
      ['string','null',{'type':'enum','name':'E','symbols':['A','B']}] | 04 02 | {"string":null,"E":"B"} | 'symbols':['A','B']
      {'type':'record','name':'P','fields':[{'name':'x','type':'int','default':'bad'}]} | 02 | {"x":1} | 'name':'P'
      """)
  void readsAndRewritesWhatOthersWrote(String type, String hex, String json, String kept) {
    byte[] record =
        registry.record(
            "{'type':'record','name':'R','fields':[{'name':'f','type':" + type + "}]}", hex);

    SchemaAndValue read = converter.toConnectData("t", record);

    assertThat(JsonWriter.text(read.value())).isEqualTo("{\"f\":" + json + "}");
    assertThat(JsonWriter.text(roundTrip(converter, "t", read.schema(), read.value()).value()))
        .isEqualTo("{\"f\":" + json + "}");
    assertThat(registry.lastSchema()).contains(kept);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      'string'          | null    | 00 | null
      ['string','null'] | null    | 02 | null
      ['null','string'] | 'x'     | 00 | "x"
      {'type':'bytes','logicalType':'decimal','precision':2} | '' | 02 01 | null
      {'type':'map','values':'long'} | {'a':1} | 00 | {"a":1}
      {'type':'record','name':'P','fields':[{'name':'x','type':'int'}]} | 'bad'   | 02 | null
      {'type':'record','name':'P','fields':[{'name':'x','type':'int'}]} | {'x':4} | 02 | {"x":4}
      """)
  void carriesDefaultsAndIgnoresInvalidOnes(String type, String given, String hex, String json) {
    String schema = "{'type':'record','name':'R','fields':[{'name':'f','type':%s,'default':%s}]}";

    SchemaAndValue read =
        converter.toConnectData("t", registry.record(schema.formatted(type, given), hex));

    assertThat(JsonWriter.text(read.schema().field("f").schema().defaultValue())).isEqualTo(json);
    assertThat(roundTrip(converter, "t", read.schema(), read.value()).schema())
        .isEqualTo(read.schema());
  }

  @Test
  void unwrapsConfluentsSchemalessValues() {
    String anything =
        """
        {'type':'record','name':'io.confluent.connect.avro.Anything','fields':[
          {'name':'long','type':['null','long']},
          {'name':'map','type':['null',{'type':'array','items':{'type':'record','name':'MapEntry','fields':[
            {'name':'key','type':'Anything'},{'name':'value','type':'Anything'}]}}]}]}""";

    assertThat(converter.toConnectData("t", registry.record(anything, "00 02 02 020200 020400 00")))
        .isEqualTo(new SchemaAndValue(null, Map.of(1L, 2L)));
  }

  @Test
  void refusesASchemaThatUnfoldsPastTheLimit() {
    String schema = "{'type':'record','name':'T0','fields':[]}";
    for (int i = 1; i < 40; i++) {
      schema =
          "{'type':'record','name':'T%d','fields':[{'name':'a','type':%s},{'name':'b','type':'T%d'}]}"
              .formatted(i, schema, i - 1);
    }
    byte[] record = registry.record(schema, "");

    assertThatThrownBy(() -> converter.toConnectData("t", record))
        .hasMessageContaining("limit of 100000 types");
  }

  @Test
  void convertsATypeThatIsUsedTwiceWithDifferentDocs() {
    byte[] record =
        registry.record(
            """
        {'type':'record','name':'Trip','fields':[
          {'name':'from','doc':'start','type':{'type':'record','name':'Stop','fields':[{'name':'no','type':'int'}]}},
          {'name':'to','doc':'end','type':['null','Stop']}]}""",
            "02 02 04");

    SchemaAndValue read = converter.toConnectData("t", record);

    assertThat(read.schema().fields())
        .extracting(field -> field.schema().doc())
        .containsExactly("start", "end");
    assertThat(roundTrip(converter, "t", read.schema(), read.value())).isEqualTo(read);
    assertThat(registry.lastSchema()).contains("['null','Stop']");
  }

  @Test
  void keepsANullThatHasADefaultUnlessToldOtherwise() {
    Schema schema =
        SchemaBuilder.struct()
            .field("tier", SchemaBuilder.string().optional().defaultValue("basic").build())
            .build();
    Converter replacing = registry.converter("ignore.default.for.nullables", "false");

    assertThat(JsonWriter.text(roundTrip(converter, "t", schema, new Struct(schema)).value()))
        .isEqualTo("{\"tier\":null}");
    assertThat(JsonWriter.text(roundTrip(replacing, "t", schema, new Struct(schema)).value()))
        .isEqualTo("{\"tier\":\"basic\"}");
  }

  @Test
  void neverMergesScrubbedNames() {
    Schema schema =
        SchemaBuilder.struct()
            .field("a-b", Schema.INT8_SCHEMA)
            .field("a_b", Schema.INT8_SCHEMA)
            .build();

    assertThatThrownBy(
            () ->
                registry
                    .converter("scrub.invalid.names", "true")
                    .fromConnectData("t", schema, new Struct(schema)))
        .hasMessageContainingAll("'a-b'", "'a_b'", "rename one");
  }

  @Test
  void readsARecursiveSchemaAsSchemalessWithinALimit() {
    String list = "{'type':'record','name':'N','fields':[{'name':'next','type':['null','N']}]}";

    SchemaAndValue read = converter.toConnectData("t", registry.record(list, "02 00"));

    assertThat(read.schema()).isNull();
    assertThat(JsonWriter.text(read.value())).isEqualTo("{\"next\":{\"next\":null}}");
    assertThatThrownBy(
            () -> converter.toConnectData("t", registry.record(list, "02".repeat(50_000))))
        .hasMessageContaining("limit of 200 levels");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      'string'                         | fe ff ff ff 07    | cut short
      'string'                         | 02 ff             | not UTF-8
      'int'                            | 02 02             | bytes are left over
      ['null','int']                   | 0a                | choice 5
      {'type':'array','items':'null'}  | fe ff ff ff 03 00 | more items than
      {'type':'nothing'}               | 00                | not valid Avro
      """)
  void refusesDamagedRecords(String schema, String hex, String problem) {
    assertThatThrownBy(() -> converter.toConnectData("t", registry.record(schema, hex)))
        .isInstanceOf(DataException.class)
        .hasMessageContaining(problem);
  }

  @Test
  void takesSchemalessScalarsAndTombstonesButNoObjects() {
    assertThat(roundTrip(converter, "t", null, "key"))
        .isEqualTo(new SchemaAndValue(Schema.STRING_SCHEMA, "key"));
    assertThat(roundTrip(converter, "t", Schema.STRING_SCHEMA, null))
        .isEqualTo(SchemaAndValue.NULL);
    assertThatThrownBy(() -> converter.fromConnectData("t", null, Map.of()))
        .hasMessageContaining("InferSchema");
    assertThatThrownBy(() -> converter.toConnectData("t", "{}".getBytes(UTF_8)))
        .hasMessageContaining("magic byte");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      'int'    | 3000000000 | out of range for int32
      'float'  | 0.1        | {"f":0.1}
      'float'  | 16777217   | would lose digits
      'double' | 9007199254740993 | would lose digits
      'string' | null       | field 'f': expected string, found null
      ['int','double','string'] | 2.5 | "double":2.5
      {'type':'enum','name':'E','symbols':['GOLD']}    | "GOLT" | did you mean 'GOLD'?
      {'type':'int','logicalType':'time-millis'}       | "08:30:00" | {"f":"08:30:00"}
      {'type':'long','logicalType':'timestamp-millis'} | "2025-01-31T08:00:00.123456Z" | would lose digits
      {'type':'long','logicalType':'timestamp-micros'} | "2025-01-31T08:00:00.123456Z" | {"f":1738310400123456}
      {'type':'bytes','logicalType':'decimal','precision':3,'scale':1} | 123.4 | more than the 3 digits
      """)
  void fitsSchemalessValuesToARegisteredSchemaExactlyOrNotAtAll(
      String type, String json, String outcome) throws IOException {
    registry.record("{'type':'record','name':'R','fields':[{'name':'f','type':" + type + "}]}", "");
    Object value = JsonReader.DECIMALS.read(("{\"f\":" + json + "}").getBytes(UTF_8));
    String result;
    try {
      result =
          JsonWriter.text(
              roundTrip(registry.converter("use.schema.id", "1"), "t", null, value).value());
    } catch (DataException e) {
      result = e.getMessage();
    }

    assertThat(result).contains(outcome);
  }
}
