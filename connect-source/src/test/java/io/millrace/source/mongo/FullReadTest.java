package io.millrace.source.mongo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.ExplainVerbosity;
import com.mongodb.client.model.Sorts;
import io.millrace.common.value.Notices;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.source.SourceRecord;
import org.bson.BsonInt32;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class FullReadTest extends MongoFixture {
  private static final String HEX = "65e1a2b3c4d5e6f708192a3b";

  @Test
  void valuesArePlainAndAHeaderNamesTheirTypes() throws InterruptedException {
    insert(
        "{_id: ObjectId('%s'), n: 7, big: NumberLong('9007199254740993'), price: NumberDecimal('1.50'), at: ISODate('2024-03-01T10:00:00.123Z'), tags: [1, 2], text: '007'}"
            .formatted(HEX));
    start("value.converter", "io.millrace.converter.FastJsonConverter");

    SourceRecord record = worker.next();

    assertThat(record.topic()).isEqualTo("items");
    assertThat(record.key()).isEqualTo(HEX);
    assertThat(record.value())
        .isEqualTo(
            Map.of(
                "_id",
                HEX,
                "n",
                7L,
                "big",
                9007199254740993L,
                "price",
                new BigDecimal("1.50"),
                "at",
                "2024-03-01T10:00:00.123Z",
                "tags",
                List.of(1L, 2L),
                "text",
                "007"));
    assertThat(record.headers().lastWithName("millrace.bson.types").value())
        .isEqualTo(
            "v1 {'_id':'objectId','n':'int','big':'long','price':'decimal:2','at':'date','tags':['int']}"
                .replace('\'', '"'));
  }

  @Test
  void idsOfMixedTypesAllArriveAcrossRestartsUnderKeysOfTheirOwn() throws InterruptedException {
    insertMany(3000, "");
    insert(
        IntStream.range(0, 3000)
            .mapToObj(id -> "{_id: '%d', pad: '%s'}".formatted(id, "x".repeat(170)))
            .toArray(String[]::new));
    insert(
        "{_id: ObjectId('%s')}".formatted(HEX),
        "{_id: '%s'}".formatted(HEX),
        "{_id: UUID('00112233-4455-6677-8899-aabbccddeeff')}",
        "{_id: {a: 1}}",
        "{_id: null}");
    List<String> keys = new ArrayList<>();

    for (int restart = 0; restart < 2; restart++) {
      start();
      for (int i = 0; i < 2000; i++) {
        keys.add((String) worker.next().key());
      }
    }
    keys.addAll(run());

    assertThat(new HashSet<>(keys))
        .hasSize(6005)
        .contains(HEX, "{\"_id\": \"7\"}", "{\"_id\": {\"$numberInt\": \"7\"}}");
    assertThat(keys).as("it resumed instead of beginning again").hasSizeLessThan(8000);
    assertThat(run()).hasSize(6005);
  }

  @Test
  void resumesThroughTheIndex() {
    insertMany(500, "");

    Document plan =
        items
            .find(Scan.after(new BsonInt32(490)))
            .sort(Sorts.ascending("_id"))
            .explain(ExplainVerbosity.EXECUTION_STATS);

    assertThat(plan.get("executionStats", Document.class).getInteger("totalDocsExamined"))
        .isEqualTo(10);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {field: n, op: '>', value: 0.1}                               | 3
          {field: n, op: '=', value: 0.1}                               | 1 2
          {field: n, op: '!=', value: 5}                                | 1 2 4
          {field: n, op: '=', value: null}                              | 4
          {field: at, op: '>=', value: 2024-03-01}                      | 2 3
          {field: owner.id, op: in, value: [65e1a2b3c4d5e6f708192a3b]}  | 1
          {field: tags, op: contains, value: a.b}                       | 1 2
          {field: tags, op: '=', value: '$ne'}                          | 4
          {not: {any: [{field: _id, op: '<', value: 2}, {field: _id, op: '>', value: 3}]}} | 2 3
          """)
  void theServerAppliesTheFilter(String filter, String expected) throws InterruptedException {
    insert(
        "{_id: 1, n: 0.1, at: ISODate('2024-02-29T23:59:59Z'), owner: {id: ObjectId('%s')}, tags: ['a.b']}"
            .formatted(HEX),
        "{_id: 2, n: NumberDecimal('0.10'), at: ISODate('2024-03-01T00:00:00Z'), tags: 'xa.by'}",
        "{_id: 3, n: 5, at: '2024-03-02T00:00:00Z', tags: ['xa.by']}",
        "{_id: 4, tags: '$ne'}");

    assertThat(run("filter", filter)).containsExactly(expected.split(" "));
  }

  @Test
  void projectsAndSorts() throws InterruptedException {
    insert("{_id: 1, a: {x: 1, y: 2}, b: 1, c: 1}", "{_id: 2, a: {x: 3}, b: 2}");
    start("fields", "a.x,b,b.z", "sort", "b desc");

    assertThat(worker.run())
        .extracting(SourceRecord::value)
        .containsExactly(
            Map.of("_id", 2L, "a", Map.of("x", 3L), "b", 2L),
            Map.of("_id", 1L, "a", Map.of("x", 1L), "b", 1L));
  }

  @Test
  void detectsChangesAndDeletes() throws InterruptedException {
    String[] settings = {
      "changes.only", "true", "deletes.emit", "true", "kafka.bootstrap.servers", "unused.invalid:1"
    };
    insertMany(10, "");
    run(settings);
    update(3, "{$set: {pad: 'new'}}");
    delete(4);

    assertThat(run(settings)).containsExactly("3", "-4");
  }

  @Test
  void goesOnBehindACursorThatTheServerLost() throws InterruptedException {
    insertMany(300, "");
    for (int code : new int[] {43, 11602}) {
      server.admin(
          "{configureFailPoint: 'failCommand', mode: {times: 1}, data: {failCommands: ['getMore'], appName: 'Millrace', errorCode: %d}}"
              .formatted(code));

      assertThat(run())
          .hasSizeGreaterThan(300)
          .containsAll(IntStream.rangeClosed(1, 300).mapToObj(String::valueOf).toList());
    }
  }

  @Test
  void aLongReadMakesWayForOtherCollectionsAndGoesOnWhereItWas() throws InterruptedException {
    insertMany(20_000, "");
    List<String> names = List.of("a", "b", "c", "d");
    names.forEach(name -> database.createView(name, "items", List.of()));
    start("collections", String.join(",", names), "cursor.field", "_id");

    // Three fill the room, and Kafka is slow enough for their turns to end.
    Map<String, Set<Object>> keys = new HashMap<>();
    int records = 0;
    for (int ended = 0; ended < names.size(); ) {
      SourceRecord record = worker.next();
      if (Notices.isNotice(record)) {
        assertThat(keys).hasSameSizeAs(names);
        ended++;
      } else {
        keys.computeIfAbsent(record.topic(), first -> new HashSet<>()).add(record.key());
        records++;
        if (keys.size() < names.size() && !worker.hasPolled()) {
          Thread.sleep(1000);
        }
      }
    }

    assertThat(keys.values()).allSatisfy(all -> assertThat(all).hasSize(20_000));
    assertThat(records).isEqualTo(80_000);
  }

  @Test
  void namesACollectionThatIsNotThere() {
    insert("{_id: 1}");

    assertThatThrownBy(() -> run("collections", "itmes"))
        .hasMessageContaining("no collection 'itmes'")
        .hasMessageContaining("items");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          change.stream=true;cursor.field=at                          | cursor.field: does not go with change.stream
          cursor.field=at;sort=n                                      | sort: is for full reads
          change.stream=true;deletes.emit=true;kafka.bootstrap.servers=unused.invalid:1 | deletes.emit: is for full reads
          deletes.emit=true                                           | kafka.bootstrap.servers: is required
          deletes.max=5                                               | deletes.max: needs deletes.emit
          deletes.emit=true;deletes.max=120%                          | deletes.max: '120%' is neither
          start=30d                                                   | start: needs cursor.field
          cursor.field=at;start=soon                                  | start:
          cursor.field=at;cursor.lookback=-1                          | cursor.lookback: expected
          fields=$where                                               | fields: '$where' is not a field
          filter={field: $where, op: '=', value: x}                   | filter: '$where' is not a field
          colections=a                                                | collections
          exactly.once.support=required                               | at least once
          """)
  void refusesWhatItCannotHonour(String settings, String message) {
    String[] pairs =
        Stream.of(settings.split(";"))
            .flatMap(pair -> Stream.of(pair.split("=", 2)))
            .toArray(String[]::new);

    assertThat(new MongoCollectionSourceConnector().validate(config(pairs)).configValues())
        .flatMap(ConfigValue::errorMessages)
        .singleElement()
        .asString()
        .contains(message);
  }
}
