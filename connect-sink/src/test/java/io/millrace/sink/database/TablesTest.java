package io.millrace.sink.database;

import static io.millrace.sink.task.FakeWorker.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.sql.Names;
import io.millrace.sink.task.FakeWorker;
import io.millrace.testing.Engine;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** How tables are found, created and widened. */
@ParameterizedClass
@EnumSource(Engine.class)
class TablesTest extends SinkCase {
  TablesTest(Engine server) {
    super(server);
  }

  @Test
  void anUpsertHasTheEffectOfItsRecordsOneByOne() {
    database.execute(PEOPLE);
    start();

    deliver(
        "{'id':1,'city':'Bonn'}",
        "{'id':'01','city':'Kiel'}",
        "{'id':1,'city':'Oslo'}",
        "{'id':1,'tier':'gold'}",
        "{'id':2,'tier':null}",
        "{'id':3}");

    assertThat(database.rows("SELECT * FROM people ORDER BY id"))
        .containsExactly("1|Oslo|gold", "2|NULL|NULL", "3|NULL|basic");
  }

  @Test
  void createsATableForSchemalessRecords() {
    start("auto.create", "true", "pk.fields", "id");

    deliver("{'id':9007199254740993,'amount':10,'zip':'007','note':null,'tags':['a']}");
    deliver(
        "{'id':2,'amount':12345678901234567890.123456789,'zip':'Zürich 😀','note':5,'tags':[]}",
        "{'id':3,'amount':0.1}");

    assertThat(rows("SELECT id, amount, zip, note, tags FROM people ORDER BY id"))
        .containsExactly(
            "2|12345678901234567890.123456789|Zürich 😀|5|[]",
            "3|0.1|NULL|NULL|NULL",
            "9007199254740993|10|007|NULL|[\"a\"]");
  }

  @Test
  void createsATableForStructsWithTheKeysFields() {
    Schema keySchema =
        SchemaBuilder.struct()
            .field("region", Schema.STRING_SCHEMA)
            .field("no", Schema.INT32_SCHEMA)
            .build();
    Schema schema =
        SchemaBuilder.struct()
            .field("price", Decimal.schema(2))
            .field("born", org.apache.kafka.connect.data.Date.SCHEMA)
            .field("seen", Timestamp.SCHEMA)
            .field("tier", SchemaBuilder.string().optional().defaultValue("basic"))
            .field("photo", Schema.BYTES_SCHEMA)
            .build();
    Function<String, SinkRecord> priced =
        price ->
            worker.record(
                new Struct(keySchema).put("region", "eu").put("no", 7),
                new Struct(schema)
                    .put("price", new BigDecimal(price))
                    .put("born", Date.from(Instant.parse("2026-02-28T00:00:00Z")))
                    .put("seen", Date.from(Instant.parse("2026-03-08T02:30:00.123Z")))
                    .put("photo", new byte[] {1, 2, 3}));
    start("auto.create", "true");

    worker.deliver(List.of(priced.apply("1.00"), priced.apply("1250.10")));

    assertThat(
            rows(
                "SELECT region, no, price, born, tier, length(photo) FROM people WHERE seen = '"
                    + server.moment("2026-03-08T02:30:00.123Z")
                    + "'"))
        .containsExactly("eu|7|1250.1|2026-02-28|NULL|3");
  }

  @Test
  void aBareKeyThatIsTheIdBecomesThePrimaryKey() {
    start("auto.create", "true");

    worker.deliver(
        List.of(
            worker.record("7", json("{'id':7,'n':1}")),
            worker.record("7", json("{'id':7,'n':2}"))));

    assertThat(rows("SELECT * FROM people")).containsExactly("7|2");
  }

  @Test
  void aBareKeyFillsTheOneKeyColumn() {
    database.execute(PEOPLE);
    start();

    worker.deliver(List.of(worker.record("7", json("{'CITY':'Oslo'}")), worker.record("7", null)));

    assertThat(database.rows("SELECT * FROM people")).containsExactly("7|Oslo|basic");
    assertThat(worker.deadLetters).isEmpty();
  }

  @Test
  void keyedRecordsAreAppendedOnlyOnRequest() {
    start("auto.create", "true");
    assertThatThrownBy(() -> worker.deliver(List.of(worker.record("k", json("{'n':1}")))))
        .hasMessageContaining("set pk.fields, or insert.mode=insert");

    start("auto.create", "true", "insert.mode", "insert");
    worker.deliver(
        List.of(worker.record("k", json("{'n':1}")), worker.record("k", json("{'n':1}"))));

    assertThat(rows("SELECT * FROM people")).containsExactly("1", "1");
  }

  @Test
  void namesStayNames() {
    start("auto.create", "true", "auto.evolve", "true", "pk.fields", "order");
    Function<Map<String, Object>, SinkRecord> renamed =
        value ->
            worker
                .record(null, value)
                .newRecord("shop.eu.orders", 0, null, null, null, value, null);

    worker.deliver(List.of(renamed.apply(Map.of("order", "x'); --", "paid?", "no"))));
    worker.deliver(List.of(renamed.apply(Map.of("order", "x'); --", "5\" disk", "yes"))));

    assertThat(rows("SELECT \"order\", \"paid?\", \"5\"\" disk\" FROM \"shop.eu.orders\""))
        .containsExactly("x'); --|no|yes");
  }

  @Test
  void badRowsAreRejectedByNameAndTheRestAreWritten() {
    database.execute(
        "CREATE TABLE people (id bigint PRIMARY KEY, age integer, CONSTRAINT adult CHECK (age >= 18))");
    start();

    deliver(
        "{'id':0,'age':20}",
        "{'id':1,'age':17}",
        "{'id':2,'age':'12abc'}",
        "{'id':3,'agee':30}",
        "{'age':30}",
        "'text'",
        "{'id':6,'age':30}");

    assertThat(database.rows("SELECT id FROM people ORDER BY id")).containsExactly("0", "6");
    assertThat(worker.deadLetters.get(1L)).contains("adult", "people");
    assertThat(worker.deadLetters.get(2L))
        .contains("column age of people: '12abc' is not a number");
    assertThat(worker.deadLetters.get(3L))
        .contains("no column for the field 'agee'; did you mean 'age'?");
    assertThat(worker.deadLetters.get(4L)).contains("no value for id");
    assertThat(worker.deadLetters.get(5L)).contains("not an object");
  }

  @Test
  void aColumnAddedMeanwhileNeedsNoRestart() {
    database.execute(
        "CREATE TABLE people (id bigint PRIMARY KEY, twice bigint GENERATED ALWAYS AS (id * 2) STORED)");
    start();
    deliver("{'id':1,'twice':5}");

    database.execute("ALTER TABLE people ADD COLUMN city text");
    deliver("{'id':1,'city':'Oslo'}");

    assertThat(database.rows("SELECT * FROM people")).containsExactly("1|2|Oslo");
  }

  @Test
  void wholeKeysWithoutASchemaBecomeIntegersAndTextKeysStayDistinct() {
    start("auto.create", "true", "pk.fields", "id,code");

    deliver("{'id':1,'code':'a'}", "{'id':1,'code':'A'}", "{'id':1,'code':'a '}");
    deliver("{'id':1.5,'code':'a'}");

    assertThat(database.count("people")).isEqualTo(3);
    assertThat(worker.deadLetters.get(3L)).contains("not a whole number");
  }

  @Test
  void aFieldInAnotherCaseGetsNoTwinColumn() {
    start("auto.create", "true", "auto.evolve", "true", "pk.fields", "ID");

    deliver("{'id':1,'email':'a'}", "{'id':2,'Email':'b'}");
    deliver("{'id':3,'EMAIL':'c'}");

    assertThat(rows("SELECT * FROM people ORDER BY id")).containsExactly("1|a", "2|b", "3|c");
  }

  @Test
  void longNamesStayDistinctAndAreFoundAgain() {
    String stem = "n".repeat(70);
    String value =
        "{'id':1,'%1$sa':'A','%1$sb':'B','%2$s':'C','xmin':'D'}".formatted(stem, "я".repeat(40));
    for (int run = 0; run < 2; run++) {
      start("auto.create", "true", "auto.evolve", "true", "pk.fields", "id");
      worker.deliver(
          List.of(
              worker.record(stem + "x", null, json(value)),
              worker.record(stem + "y", null, json("{'id':2}"))));
    }

    Names names = DatabaseSink.of(config()).login().dialect().names();
    assertThat(rows("SELECT * FROM " + names.stored(stem + "x"))).containsExactly("1|A|B|C|D");
    assertThat(rows("SELECT * FROM " + names.stored(stem + "y"))).containsExactly("2");
  }

  @Test
  void tasksThatMeetTheSameNewFieldsAddEachOnce() {
    start("auto.create", "true", "auto.evolve", "true", "pk.fields", "id");
    try (FakeWorker other = new FakeWorker()) {
      other.start(
          new DatabaseSinkTask(),
          config("name", "other", "auto.create", "true", "auto.evolve", "true", "pk.fields", "id"));
      for (int i = 0; i < 4; i++) {
        Schema schema =
            SchemaBuilder.struct()
                .field("id", Schema.INT32_SCHEMA)
                .field("f" + i, Schema.STRING_SCHEMA)
                .build();
        worker.put(List.of(worker.record(null, new Struct(schema).put("id", i).put("f" + i, "x"))));
        other.deliver(
            List.of(other.record(null, new Struct(schema).put("id", 10 + i).put("f" + i, "y"))));
        worker.awaitAllCommitted();
      }
    }

    assertThat(rows("SELECT * FROM people WHERE id IN (0, 13) ORDER BY id"))
        .containsExactly("0|x|NULL|NULL|NULL", "13|NULL|NULL|NULL|y");
    assertThat(database.count("people")).isEqualTo(8);
  }

  @Test
  void aTableThatIsDroppedMeanwhileIsCreatedAgain() {
    start("auto.create", "true");
    deliver("{'a':'1'}");

    database.execute("DROP TABLE people");
    deliver("{'a':'2'}");

    assertThat(rows("SELECT * FROM people")).containsExactly("2");
  }

  @Test
  void eachTopicHasItsTableAndMayHaveItsOwnSettings() {
    database.execute(PEOPLE, "CREATE TABLE log (id bigint)");
    start("topic.shop.events.table.name.format", "log", "topic.shop.events.insert.mode", "insert");

    worker.deliver(
        Stream.of("people", "shop.events", "people", "shop.events")
            .map(topic -> worker.record(topic, "1", json("{'id':1}")))
            .toList());

    assertThat(database.count("people")).isEqualTo(1);
    assertThat(database.count("log")).isEqualTo(2);
  }

  @Test
  void aMissingTableFailsTheTaskAndRejectsNothing() {
    start();

    assertThatThrownBy(() -> deliver("{'id':1}"))
        .hasMessageContaining("The table people does not exist");
    assertThat(worker.deadLetters).isEmpty();
  }
}
