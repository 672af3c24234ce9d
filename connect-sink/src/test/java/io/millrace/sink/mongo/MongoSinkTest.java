package io.millrace.sink.mongo;

import static io.millrace.sink.task.FakeWorker.json;
import static io.millrace.testing.SinkDriver.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.IndexOptions;
import io.millrace.common.sql.type.Reading;
import io.millrace.common.sql.type.ValueKind;
import io.millrace.sink.task.FakeWorker;
import io.millrace.testing.Mongo;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.bson.BsonDocument;
import org.bson.Document;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MongoSinkTest {
  @AutoClose private final FakeWorker worker = new FakeWorker();
  private final Mongo server = Mongo.shared();
  private final MongoDatabase database = server.newDatabase();

  @Test
  void aKeyThatIsSetAndDeletedManyTimesEndsAsItsLastRecordSays() {
    start("delete.enabled", "true");

    worker.deliver(
        List.of(
            worker.record("1", json("{'v':'a','old':true}")),
            worker.record("1", json("{'v':'b'}")),
            worker.record("1", null),
            worker.record("1", json("{'v':'c','n':1}")),
            worker.record("1", json("{'n':null}")),
            worker.record("2", json("{'v':'a'}")),
            worker.record("2", null),
            worker.record("3", null)));

    assertThat(documents()).containsExactly(parse("{_id: '1', v: 'c', n: null}"));
    assertThat(worker.deadLetters).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"insert", "upsert"})
  void aRefusedDocumentIsRejectedAloneAndThoseBehindItAreWritten(String mode) {
    database
        .getCollection("people")
        .createIndex(new Document("email", 1), new IndexOptions().unique(true));
    start("insert.mode", mode);

    worker.deliver(
        IntStream.range(0, 300)
            .mapToObj(i -> worker.record(i, Map.of("email", "e" + (i == 40 ? 39 : i))))
            .toList());

    assertThat(documents()).hasSize(299);
    assertThat(worker.deadLetters).containsOnlyKeys(40L);
    assertThat(worker.deadLetters.get(40L)).contains("duplicate key", "email");
  }

  @Test
  void namesAndValuesThatLookLikeOperatorsStayData() {
    start("delete.enabled", "true", "pk.fields", "id");
    worker.deliver(worker.records("{'id':'a','n':1}"));

    worker.deliver(
        worker.records("{'id':'a','$inc':{'n':5},'x.y':'$n','deep':{'$oid':'z','$ref':1}}"));
    worker.deliver(List.of(worker.record(json("{'id':{'$ne':null}}"), null)));

    BsonDocument stored = documents().get(0);
    assertThat(stored.keySet()).containsExactlyInAnyOrder("_id", "id", "n", "$inc", "x.y", "deep");
    assertThat(stored.getNumber("n").intValue()).isEqualTo(1);
    assertThat(stored.getString("x.y").getValue()).isEqualTo("$n");
    assertThat(stored.getDocument("deep").keySet()).containsExactly("$oid", "$ref");
    assertThat(worker.deadLetters).isEmpty();
  }

  @Test
  void anInsertKeepsNamesThatBeginWithADollar() {
    start();

    worker.deliver(worker.records("{'$set':{'a':1}}", "{'$set':{'a':1}}"));

    assertThat(documents()).hasSize(2).allMatch(document -> document.containsKey("$set"));
  }

  @Test
  void decimalsAndDatesArriveExactly() {
    Schema schema =
        SchemaBuilder.struct()
            .field("price", Decimal.schema(2))
            .field("born", org.apache.kafka.connect.data.Date.SCHEMA)
            .field(
                "seen",
                SchemaBuilder.array(SchemaBuilder.int64().name("io.debezium.time.MicroTimestamp")))
            .field("big", Schema.INT64_SCHEMA)
            .field("tax", Reading.schemaOf(ValueKind.DECIMAL))
            .field("photo", Schema.BYTES_SCHEMA)
            .build();
    start();

    worker.deliver(
        List.of(
            worker.record(
                json("{'region':'eu','no':7}"),
                new Struct(schema)
                    .put("price", new BigDecimal("12345678901234567890.10"))
                    .put("born", Date.from(Instant.parse("2026-02-28T00:00:00Z")))
                    .put("seen", List.of(123_000L))
                    .put("big", 9007199254740993L)
                    .put("tax", "0.10")
                    .put("photo", new byte[] {1, 2, 3}))));

    assertThat(documents())
        .containsExactly(
            parse(
                """
                {_id: {no: NumberLong(7), region: 'eu'}, price: NumberDecimal('12345678901234567890.10'),
                 born: ISODate('2026-02-28T00:00:00Z'), seen: [ISODate('1970-01-01T00:00:00.123Z')],
                 big: NumberLong('9007199254740993'), tax: NumberDecimal('0.10'), photo: BinData(0, 'AQID')}"""));
  }

  @Test
  void whatMongoDbWouldChangeOrCannotHoldIsRejected() {
    Schema schema =
        SchemaBuilder.struct()
            .field("at", SchemaBuilder.string().name("io.debezium.time.ZonedTimestamp"))
            .build();
    Struct precise = new Struct(schema).put("at", "2026-01-01T00:00:00.123456Z");
    start(
        "delete.enabled",
        "true",
        "topic.exact.timestamps",
        "text",
        "collection.name.format",
        "people");

    worker.deliver(
        List.of(
            worker.record(null, precise),
            worker.record(null, json("{'a':{'n':0.12345678901234567890123456789012345}}")),
            worker.record(null, Map.of("a", "x".repeat(17 << 20))),
            worker.record(null, Map.of("a\0", 1)),
            worker.record("42", json("{'_id':42}")),
            worker.record(null, null),
            worker.record("exact", "k", precise)));

    assertThat(worker.deadLetters.values())
        .zipSatisfy(
            List.of(
                "timestamps=text",
                "field 'a.n'",
                "16 MiB",
                "U+0000",
                "a tombstone would not find",
                "no key"),
            (reason, expected) -> assertThat(reason).contains(expected));
    assertThat(documents()).containsExactly(parse("{_id: 'k', at: '2026-01-01T00:00:00.123456Z'}"));
  }

  @Test
  void aCrashIsWaitedOutAndLosesNothingThatWasConfirmed() {
    start("timeout.ms", "1000");
    worker.deliver(worker.records("{'_id':1}"));

    server.stop();
    try {
      worker.put(worker.records("{'_id':2}"));
      eventually().until(() -> worker.retries() > 0);
    } finally {
      server.start();
    }

    worker.awaitAllCommitted();
    assertThat(documents()).hasSize(2);
    assertThat(worker.deadLetters).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "errorCode: 10107",
        "errorCode: 14031",
        "writeConcernError: {code: 91, errmsg: 'shutting down'}"
      })
  void anElectionOrAFullDiskIsWaitedOut(String failure) throws Exception {
    start("connection.url", server.url(database) + "?heartbeatFrequencyMS=500");
    server.admin(
        "{configureFailPoint: 'failCommand', mode: {times: 2}, data: {failCommands: ['update'], "
            + failure
            + "}}");

    worker.deliver(worker.records("{'_id':1}"));

    assertThat(worker.retries()).isPositive();
    assertThat(documents()).hasSize(1);
    assertThat(worker.deadLetters).isEmpty();
  }

  @Test
  void aWriteThatOutlivesItsTaskEndsBeforeTheNextTaskWrites() throws InterruptedException {
    start();
    worker.deliver(worker.records("{'_id':1,'v':'first'}"));
    String slow =
        "{configureFailPoint: 'failCommand', mode: {times: 1}, data: {failCommands: ['update'], blockConnection: true, blockTimeMS: 2000}}";
    long hits = server.admin(slow).get("count", Number.class).longValue();
    worker.put(worker.records("{'_id':1,'v':'old'}"));
    server.admin(
        "{waitForFailPoint: 'failCommand', timesEntered: " + (hits + 1) + ", maxTimeMS: 30000}");

    start();
    worker.deliver(worker.records("{'_id':1,'v':'old'}", "{'_id':1,'v':'new'}"));
    Thread.sleep(2500);

    assertThat(documents())
        .singleElement()
        .extracting(document -> document.getString("v").getValue())
        .isEqualTo("new");
  }

  @Test
  void aLoginIsUsedAndAWrongOneFailsTheTask() {
    database.runCommand(
        Document.parse("{createUser: 'ann', pwd: 'p@ss +%/', roles: ['readWrite']}"));
    start("connection.user", "ann", "connection.password", "p@ss +%/");
    worker.deliver(worker.records("{'_id':1}"));

    start("connection.url", server.url(database).replace("//", "//ann:hunter2@"));

    assertThatThrownBy(() -> worker.deliver(worker.records("{'_id':2}")))
        .hasMessageContaining("Authentication failed")
        .hasMessageNotContaining("hunter2");
    assertThat(documents()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      connection.url         | mongodb://ann:hunter2@127.0.0.1                   | expected mongodb://HOST/DATABASE
      connection.url         | mongodb://ann:hunter2@127.0.0.1/crm?w=0           | would lose records
      connection.url         | mongodb://127.0.0.1/crm?authMechanism=MONGODB-AWS | the only mechanisms
      collection.name.format | ${key}                                            | the only placeholder
      pk.fields              | $where                                            | begins with $
      delete.enable          | true                                              | did you mean
      """)
  void aWrongSettingIsNamedAndNoSecretIs(String name, String value, String expected) {
    assertThat(new MongoCollectionSinkConnector().validate(config(name, value)).configValues())
        .flatMap(ConfigValue::errorMessages)
        .singleElement()
        .asString()
        .contains(name, expected)
        .doesNotContain("hunter2");
  }

  private void start(String... settings) {
    worker.start(new MongoCollectionSinkTask(), config(settings));
  }

  private Map<String, String> config(String... settings) {
    return FakeWorker.config(Map.of("connection.url", server.url(database)), settings);
  }

  private List<BsonDocument> documents() {
    return database.getCollection("people", BsonDocument.class).find().into(new ArrayList<>());
  }

  private static BsonDocument parse(String json) {
    return BsonDocument.parse(json);
  }
}
