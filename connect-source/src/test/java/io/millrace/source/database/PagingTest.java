package io.millrace.source.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.testing.Engine;
import io.millrace.testing.TcpProxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(90)
class PagingTest extends SourceCase {
  private static final int TIES = 25_000;

  private void ties(Engine engine, int count) {
    use(
        engine,
        "CREATE TABLE t (region %s NOT NULL, no bigint NOT NULL, at %s, PRIMARY KEY (region, no))"
            // An ENUM sorts by its place, and compares by its text.
            .formatted(
                engine == Engine.MYSQL ? "enum('west', 'east')" : "varchar(9)",
                engine.localTimestamp()),
        "INSERT INTO t SELECT CASE WHEN n % 2 = 0 THEN 'east' ELSE 'west' END, n, '2024-01-01 10:00:00.123456' FROM "
            + engine.numbers(count));
  }

  @ParameterizedTest
  @EnumSource
  void everyTiedRowArrivesAcrossARestartAndThenNoMore(Engine engine) throws Exception {
    ties(engine, TIES);
    start("tables=t", "cursor.column=at");
    List<SourceRecord> records = take(TIES / 2 + 3000);
    start("tables=t", "cursor.column=at");
    records.addAll(worker.run());
    assertThat(new HashSet<>(values(records, "no"))).hasSize(TIES);
    assertThat(records.size()).as("it resumed amid the ties").isLessThan(TIES + TIES / 2);
    assertThat(drain()).isEmpty();
    start("tables=t", "cursor.column=at");
    assertThat(drain()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void withExactlyOnceEachRecordIsAPlaceToResume(Engine engine) throws Exception {
    ties(engine, 3000);
    List<SourceRecord> records = new ArrayList<>();
    for (int count : List.of(1, 700, 1300, 999)) {
      start(
          "tables=t",
          "cursor.column=at",
          "cursor.lookback=0",
          "cursor.timezone=UTC",
          "exactly.once.support=required");
      records.addAll(take(count));
    }
    assertThat(drain()).isEmpty();
    assertThat(new HashSet<>(values(records, "no"))).hasSize(3000);
    assertThat(worker.storedOffset().get("cursor").toString())
        .startsWith(
            engine == Engine.SQLITE ? "2024-01-01 10:00:00.123" : "2024-01-01 10:00:00.123456");
  }

  @Test
  void exactlyOnceRefusesRowsThatHaveNoPlaceOfTheirOwn() {
    ties(Engine.POSTGRES, 10);
    start(
        "tables=t",
        "cursor.column=at",
        "cursor.timezone=UTC",
        "key.columns=region",
        "exactly.once.support=required");
    assertThatThrownBy(this::drain).hasMessageContaining("tell all rows apart");
    database.execute("UPDATE t SET at = NULL");
    start("tables=t", "cursor.column=at", "cursor.timezone=UTC", "exactly.once.support=required");
    assertThatThrownBy(this::drain).hasMessageContaining("rows whose at is null");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void aConnectionThatGoesSilentHalfWayIsReplaced(Engine engine) throws Exception {
    ties(engine, TIES);
    try (TcpProxy proxy = new TcpProxy(database.port())) {
      proxy.goSilentAfter(500_000);
      database = database.atPort(proxy.port());
      start("tables=t", "cursor.column=at", "timeout.ms=1500");
      assertThat(values(worker.run(), "no")).hasSize(TIES).doesNotHaveDuplicates();
      assertThat(proxy.hasGoneSilent()).isTrue();
      worker.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void rowsWithoutACursorValueArriveOnceAlsoLater(Engine engine) throws Exception {
    use(
        engine,
        "CREATE TABLE t (id bigint PRIMARY KEY, at " + engine.localTimestamp() + ")",
        "INSERT INTO t (id) SELECT n FROM " + engine.numbers(2500),
        "INSERT INTO t VALUES (0, '2024-01-01 00:00:00')");
    start("tables=t", "cursor.column=at");
    assertThat(drain("id")).isEqualTo(ids(0, 2500));
    database.execute("INSERT INTO t (id) VALUES (-1)");
    assertThat(drain("id")).containsExactly(-1L);
    drain();
    start("tables=t", "cursor.column=at");
    assertThat(drain()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aKeyThatRepeatsOrIsNullLosesNoRow(Engine engine) throws Exception {
    use(
        engine,
        "CREATE TABLE t (n bigint, a varchar(9), b bigint, c bigint)",
        "INSERT INTO t SELECT n, CASE n % 4 WHEN 0 THEN 'a' WHEN 1 THEN 'A' WHEN 2 THEN 'b' END, nullif(n % 3, 0), n % 2 FROM "
            + engine.numbers(9000));
    for (String how :
        List.of("key.columns=a,b", "key.columns=", "cursor.column=c", "cursor.column=b")) {
      worker.store(Map.of("table", "t"), null);
      start("tables=t", how, how.endsWith("=b") ? "key.columns=a" : "fields=n");
      assertThat(values(worker.run(), "n").stream().sorted()).as(how).isEqualTo(ids(1, 9000));
    }
  }

  @Test
  void aCursorThatMayNowBeNullIsNoticed() throws Exception {
    use(Engine.POSTGRES, "CREATE TABLE t (id bigint PRIMARY KEY, at date NOT NULL)");
    start("tables=t", "cursor.column=at");
    assertThat(drain()).isEmpty();
    database.execute("ALTER TABLE t ALTER at DROP NOT NULL", "INSERT INTO t VALUES (1, NULL)");
    assertThat(drain("id")).containsExactly(1L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      POSTGRES | numeric     | 'NaN'        | '-Infinity'     | 5            | 6
      POSTGRES | timestamptz | 'infinity'   | '0044-03-15 BC' | '2024-01-01' | '2024-01-02'
      POSTGRES | date        | 'infinity'   | '-infinity'     | '2024-01-01' | '2024-01-02'
      MYSQL    | datetime    | '9999-12-31' | '0000-00-00'    | '2024-01-01' | '2024-01-02'
      SQLITE   | bigint      | ''           | -0.5            | 5            | 6
      """)
  void cursorValuesOffTheScaleArriveAndHideNoOthers(
      Engine engine, String type, String high, String low, String first, String second)
      throws Exception {
    use(
        engine,
        "CREATE TABLE t (id bigint PRIMARY KEY, c " + type + ")",
        "INSERT INTO t SELECT n, " + low + " FROM " + engine.numbers(1500),
        "INSERT INTO t VALUES (1501, " + first + "), (1502, " + high + ")");
    start("tables=t", "cursor.column=c", "cursor.lookback=0");
    assertThat(take(1000)).hasSize(1000);
    start("tables=t", "cursor.column=c", "cursor.lookback=0");
    assertThat(drain("id")).isEqualTo(ids(1001, 1502));
    database.execute("INSERT INTO t VALUES (1503, " + second + ")");
    start("tables=t", "cursor.column=c", "cursor.lookback=0");
    assertThat(drain("id")).contains(1503L).isSubsetOf(1502L, 1503L);
  }

  @Test
  void aSecondRowLikeOneThatWasSentIsSentToo() throws Exception {
    use(Engine.SQLITE, "CREATE TABLE t (n bigint)", "INSERT INTO t VALUES (1)");
    start("tables=t", "cursor.column=n");
    assertThat(drain()).hasSize(1).allMatch(record -> record.key() == null);
    database.execute("INSERT INTO t VALUES (1)");
    assertThat(drain()).hasSize(1);
  }

  @Test
  void aWindowTooLargeForFingerprintsIsNotRepeated() throws Exception {
    use(
        Engine.POSTGRES,
        "CREATE TABLE t (id bigint PRIMARY KEY, batch int NOT NULL)",
        "INSERT INTO t SELECT n, 1 FROM generate_series(1, 300000) n",
        "CREATE INDEX ON t (batch, id)",
        "ANALYZE t");
    start("tables=t", "cursor.column=batch");
    assertThat(worker.run().size()).isEqualTo(300_000);
    database.execute("INSERT INTO t VALUES (300001, 1)");
    assertThat(drain("id")).containsExactly(300_001L);
  }

  @ParameterizedTest
  @EnumSource
  void aFullReadResumesMidwayByAKeyOfBytes(Engine engine) throws Exception {
    String[] bytes =
        switch (engine) {
          case POSTGRES -> new String[] {"bytea", "int4send(n)"};
          case MYSQL, MARIADB -> new String[] {"varbinary(16)", "unhex(hex(n * 7919))"};
          case SQLITE -> new String[] {"blob", "CAST(n AS blob)"};
        };
    use(
        engine,
        "CREATE TABLE t (id " + bytes[0] + " PRIMARY KEY, n bigint)",
        "INSERT INTO t SELECT " + bytes[1] + ", n FROM " + engine.numbers(3000));
    start("tables=t");
    List<SourceRecord> records = take(1000);
    start("tables=t");
    records.addAll(worker.run());
    assertThat(values(records, "n").stream().sorted()).isEqualTo(ids(1, 3000));
    assertThat(worker.run()).hasSize(3000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cursor.column=id", "cursor.column=", "sort=id asc"})
  void aLimitedRunGoesOnAfterARestart(String how) throws Exception {
    use(
        Engine.SQLITE,
        "CREATE TABLE t (id bigint PRIMARY KEY)",
        "INSERT INTO t SELECT n FROM " + Engine.SQLITE.numbers(25));
    for (int run = 0; run < 3; run++) {
      start("tables=t", how, "limit=10");
      assertThat(values(worker.run(), "id"))
          .isEqualTo(ids(10L * run + 1, Math.min(25, 10L * run + 10)));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MYSQL"})
  void largeRowsFlowAndNoTransactionBlocksANewColumn(Engine engine) throws Exception {
    use(
        engine,
        "CREATE TABLE t (id bigint PRIMARY KEY, body "
            + (engine.isMySql() ? "longtext" : "text")
            + ")",
        "INSERT INTO t SELECT n, repeat('x', CASE WHEN n > 1130 THEN 500000 ELSE 1 END) FROM "
            + engine.numbers(1200));
    start("tables=t", "cursor.column=id", "cursor.lookback=0");
    assertThat(take(1)).hasSize(1);
    // The reader is stuck behind records that nobody takes.
    database.execute("ALTER TABLE t ADD COLUMN added int", "INSERT INTO t VALUES (1201, '', 7)");
    List<SourceRecord> records = drain();
    assertThat(values(records, "id")).isEqualTo(ids(2, 1201));
    assertThat(((String) values(records, "body").get(1198)).length()).isEqualTo(500_000);
    assertThat(values(records.subList(1199, 1200), "added")).containsExactly(7);
    database.execute("ALTER TABLE t DROP COLUMN body", "INSERT INTO t VALUES (1202, 8)");
    assertThat(drain("added")).containsExactly(8);
  }

  @Test
  void aLastChunkTooLargeForFingerprintsIsNotRepeated() throws Exception {
    // Each statement on this query is slow, as on a table without an index, so its chunks grow.
    use(
        Engine.POSTGRES,
        "CREATE TABLE t AS SELECT n::bigint AS id, 1 AS batch FROM generate_series(1, 700000) n");
    start(
        "query=SELECT * FROM t OFFSET 0",
        "topic=t",
        "cursor.column=batch",
        "key.columns=id",
        "fields=id");
    assertThat(worker.run().size()).isEqualTo(700_000);
    assertThat(worker.run().size()).isZero();
  }

  private List<SourceRecord> take(int count) throws InterruptedException {
    List<SourceRecord> records = new ArrayList<>();
    while (records.size() < count) {
      records.add(worker.next());
    }
    return records;
  }
}
