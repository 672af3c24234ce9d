package io.millrace.sink.database;

import static io.millrace.testing.SinkDriver.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.millrace.sink.task.FakeWorker;
import io.millrace.testing.Database;
import io.millrace.testing.Engine;
import io.millrace.testing.PgBouncer;
import io.millrace.testing.Postgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import javax.management.JMException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresSinkTest extends SinkCase {
  PostgresSinkTest() {
    super(Engine.POSTGRES);
  }

  @Test
  void writesToANamedSchemaAndAnIdentityColumn() {
    database.execute(
        "CREATE SCHEMA sales",
        "CREATE TABLE sales.t_people (id bigint GENERATED ALWAYS AS IDENTITY, city text, PRIMARY KEY (id) INCLUDE (city))");
    start("table.name.format", "Sales.T_${topic}");

    deliver("{'id':7,'city':'Bonn'}", "{'id':7,'city':'Oslo'}");

    assertThat(database.rows("SELECT * FROM sales.t_people")).containsExactly("7|Oslo");
  }

  @Test
  void keysThatOnlyTheDatabaseKnowsToBeEqualAreStillApplied() {
    database.execute("CREATE TABLE people (id numeric PRIMARY KEY, n int)");
    start();

    deliver("{'id':'1.0','n':1}", "{'id':'1.00','n':2}");

    assertThat(database.rows("SELECT n FROM people")).containsExactly("2");
  }

  @Test
  @Timeout(30)
  void aStoppedTasksWriteNeverLands() throws SQLException {
    database.execute(PEOPLE);
    start();
    String sessions =
        "pg_stat_activity WHERE application_name = 'Millrace' AND datname = current_database()";
    try (Connection blocker = database.connect();
        Statement statement = blocker.createStatement()) {
      blocker.setAutoCommit(false);
      statement.execute("LOCK people");
      worker.put(worker.records("{'id':1}"));
      await().until(() -> database.count(sessions + " AND wait_event_type = 'Lock'") == 1);

      worker.close();
    }

    await().until(() -> database.count(sessions) == 0);
    assertThat(database.count("people")).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50, 600})
  void typedColumnsNeedNoCastInABatchOfAnySize(int size) {
    database.execute(
        "CREATE SCHEMA \"Billing\"",
        "CREATE TYPE \"Billing\".\"Plan\" AS ENUM ('pro')",
        "CREATE TABLE people (id uuid PRIMARY KEY, doc jsonb, ip inet, tags text[], refs uuid[], photo bytea, plan \"Billing\".\"Plan\")");
    String value =
        "{'id':'%s','doc':{'a':{'b':1}},'ip':'10.0.0.1','tags':['a,b','say \\'hi\\'',null,'NULL'],'refs':[],'photo':'AQID','plan':'%s'}";
    start("delete.enabled", "true");

    deliver(size, i -> value.formatted(new UUID(0, i), "pro"));
    assertThat(
            rows("SELECT DISTINCT doc, ip, tags, refs, photo, plan, count(*) OVER () FROM people"))
        .containsExactly(
            "{\"a\": {\"b\": 1}}|10.0.0.1|{\"a,b\",\"say \\\"hi\\\"\",NULL,\"NULL\"}|{}|\\x010203|pro|"
                + size);

    worker.deliver(
        IntStream.range(0, size)
            .mapToObj(i -> worker.record(new UUID(0, i).toString(), null))
            .toList());
    deliver(value.formatted(new UUID(1, 1), "gold"));
    assertThat(database.count("people")).isZero();
    assertThat(worker.deadLetters.values())
        .singleElement()
        .asString()
        .contains("column plan", "gold");
  }

  @Test
  void aUserWithoutTempPrivilegeBehindAPoolerLoadsInBulk() {
    String name = rows("SELECT current_database()").get(0);
    database.execute(
        PEOPLE,
        "REVOKE TEMP ON DATABASE " + name + " FROM PUBLIC",
        "CREATE USER " + name + " PASSWORD 'humble'",
        "GRANT SELECT, INSERT, UPDATE ON people TO " + name);

    for (Database login : List.of(new Database(database.url(), name, "humble"), database)) {
      database.execute("TRUNCATE people");
      try (PgBouncer pooler = new PgBouncer(login)) {
        worker.start(new DatabaseSinkTask(), pooler.database().settings());
        for (int round = 0; round < 8; round++) {
          int first = round < 3 ? round * 600 : 1500;
          String city = "'c" + round + "'";
          deliver(600, i -> "{'id':" + (first + i) + ",'city':" + city + "}");
        }
        worker.close();
      }

      assertThat(rows("SELECT city, count(*) FROM people GROUP BY 1 ORDER BY 1"))
          .containsExactly("c0|600", "c1|600", "c2|300", "c7|600");
    }
  }

  @Test
  void aNewKeyAmongThoseThatProvedToExistIsInserted() {
    database.execute(PEOPLE);
    worker.start(new DatabaseSinkTask(), database.settings());

    for (int round = 0; round < 5; round++) {
      int first = round < 4 ? 0 : 1;
      String city = "'c" + round + "'";
      deliver(600, i -> "{'id':" + (first + i) + ",'city':" + city + "}");
    }

    assertThat(rows("SELECT city, count(*) FROM people GROUP BY 1 ORDER BY 1"))
        .containsExactly("c3|1", "c4|600");
  }

  @Test
  void textThatPostgresWouldRefuseOrCutIsRejectedWithoutARetry() throws JMException {
    database.execute(
        "CREATE TABLE people (id int PRIMARY KEY, note text, doc jsonb, code varchar(5))");
    Map<Integer, String> bad =
        Map.of(40, ",'note':'\\u0000'", 41, ",'doc':['\\u0000']", 42, ",'code':'abcdef'");
    start();

    deliver(100, i -> "{'id':" + i + bad.getOrDefault(i, "") + "}");

    assertThat(worker.deadLetters).containsOnlyKeys(40L, 41L, 42L);
    assertThat(database.count("people")).isEqualTo(97);
    assertThat(worker.retries()).isZero();
  }

  @Test
  void aPartitionedTableTakesWhatItHasAPartitionFor() {
    database.execute(
        "CREATE TABLE people (id bigint PRIMARY KEY, city text) PARTITION BY RANGE (id)",
        "CREATE TABLE low PARTITION OF people FOR VALUES FROM (0) TO (300)",
        "CREATE TABLE high PARTITION OF people FOR VALUES FROM (300) TO (600)");
    start();

    deliver(600, i -> "{'id':" + i + ",'city':'Bonn'}");
    deliver(601, i -> "{'id':" + i + ",'city':'Oslo'}");

    assertThat(database.count("people WHERE city = 'Oslo'")).isEqualTo(600);
    assertThat(worker.deadLetters.values()).singleElement().asString().contains("no partition");
  }

  @Test
  void aRowThatATriggerFilesElsewhereIsInsertedOnce() {
    database.execute(
        PEOPLE,
        "CREATE TABLE archive (id bigint)",
        "CREATE FUNCTION file() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO archive VALUES (new.id); RETURN NULL; END'",
        "CREATE TRIGGER file BEFORE INSERT ON people FOR EACH ROW EXECUTE FUNCTION file()");
    start();

    deliver(20, i -> "{'id':" + i + ",'city':'Oslo'}");

    assertThat(rows("SELECT count(*), count(DISTINCT id) FROM archive")).containsExactly("20|20");
    assertThat(worker.deadLetters).isEmpty();
  }

  @Test
  void aColumnWhoseTypeChangesIsNotWrittenAsTheOldOne() {
    database.execute("CREATE TABLE people (n bigint, price numeric(6,3))");
    start();
    deliver("{'n':1,'price':1}");

    database.execute("ALTER TABLE people ALTER n TYPE float8, ALTER price TYPE numeric(6,2)");
    deliver("{'n':2,'price':2}", "{'n':3,'price':1.005}");

    assertThat(rows("SELECT n FROM people ORDER BY n")).containsExactly("1", "2");
    assertThat(worker.deadLetters.get(2L)).contains("more than 2 decimal places");
  }

  @Test
  void aSequenceThatHasRunOutFailsTheTaskAndRejectsNothing() {
    database.execute(
        "CREATE TABLE people (id int GENERATED ALWAYS AS IDENTITY (MAXVALUE 2), n int)");
    start();

    assertThatThrownBy(() -> deliver(3, i -> "{'n':1}"))
        .hasMessageContaining("maximum value of sequence");
    assertThat(worker.deadLetters).isEmpty();
  }

  @Test
  void aBadValueInTheConditionFailsTheTaskAndRejectsNothing() {
    database.execute(PEOPLE);
    start("update.condition", "existing.id > 'ten'");

    assertThatThrownBy(() -> deliver("{'id':1,'city':'Oslo'}")).hasMessageContaining("\"ten\"");
    assertThat(worker.deadLetters).isEmpty();
  }

  @Test
  void aDatabaseThatIsClosedForMaintenanceIsWaitedOut() {
    database.execute(PEOPLE);
    Database admin = server.newDatabase(folder);
    String allow =
        "ALTER DATABASE " + rows("SELECT current_database()").get(0) + " ALLOW_CONNECTIONS ";
    admin.execute(allow + false);
    start();

    worker.put(worker.records("{'id':1}"));
    FakeWorker.eventually().until(() -> worker.retries() > 0);
    admin.execute(allow + true);

    worker.awaitAllCommitted();
    assertThat(database.count("people")).isEqualTo(1);
  }

  @Test
  void aFirstHostThatIsReadOnlyIsPassedOver() {
    try (Postgres standby = new Postgres("-c fsync=off")) {
      String name = rows("SELECT current_database()").get(0);
      Database admin = standby.newDatabase();
      Database former = database.atPort(admin.port());
      if (!former.equals(admin)) {
        admin.execute("CREATE DATABASE " + name);
      }
      database.execute(PEOPLE);
      former.execute(PEOPLE, "ALTER DATABASE " + name + " SET default_transaction_read_only = on");
      start("connection.url", database.url().replace("//", "//127.0.0.1:" + former.port() + ","));

      deliver("{'id':1}");

      assertThat(database.count("people")).isEqualTo(1);
    }
  }

  @Test
  void aFullDiskIsWaitedOut() {
    database.execute(
        PEOPLE,
        "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'",
        "CREATE TRIGGER no_room BEFORE INSERT ON people EXECUTE FUNCTION no_room()");
    start();

    worker.put(worker.records("{'id':1}"));
    eventually().until(() -> worker.retries() > 1);
    database.execute("DROP TRIGGER no_room ON people");
    worker.awaitAllCommitted();

    assertThat(database.count("people")).isEqualTo(1);
    assertThat(worker.deadLetters).isEmpty();
  }
}
