package io.millrace.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.millrace.testing.Database;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Change data capture, where it depends on how PostgreSQL logs. */
class CdcPostgresIT {
  private static final String ORDERS = "CREATE TABLE orders (id int PRIMARY KEY, status text)";
  private static final String OWN_SLOT = "pg_replication_slots WHERE database = current_database()";

  private final Database database = Logged.POSTGRES.newDatabase();
  @AutoClose private final TaskDriver task = new TaskDriver();

  @Test
  void largeValuesThatAnUpdateLeftAloneAreInItsRecord() throws InterruptedException {
    database.execute(
        ORDERS,
        "ALTER TABLE orders ADD body text, ADD doc jsonb, ADD raw bytea, ADD tags text[]",
        "CREATE VIEW noise AS SELECT string_agg(md5(n::text), '') AS t FROM generate_series(1, 3200) n");
    Map<String, String> config = Logged.source(database, "orders");
    task.catchUp(config);
    String insert =
        "INSERT INTO orders SELECT %d, 'new', t, to_jsonb(t), decode(t, 'hex'), ARRAY[t] FROM noise;";

    database.execute(
        insert.formatted(1) + "UPDATE orders SET status = 'paid'", "UPDATE orders SET id = 2");
    List<SourceRecord> records = task.take(2);
    records.addAll(task.take(2));
    database.execute("UPDATE orders SET status = 'sent'");
    records.addAll(task.take(1));

    Struct inserted = (Struct) records.get(0).value();
    assertThat(inserted.getString("body")).hasSize(102_400);
    assertThat(records.get(2).value()).isNull();
    assertThat(records.get(3).value()).isEqualTo(inserted.put("id", 2).put("status", "paid"));
    assertThat(records.get(4).value()).isEqualTo(inserted.put("status", "sent"));

    task.close();
    database.execute(
        insert.formatted(3)
            + "UPDATE orders SET status = 'gone' WHERE id = 3; DELETE FROM orders WHERE id = 3");
    assertThat(TaskDriver.texts(task.catchUp(config)))
        .endsWith("orders {'id':3} {'id':3,'status':'gone'}", "orders {'id':3} null");
  }

  @Test
  void theSlotMovesOnWhileTheTableIsIdleButOnlyAsFarAsConnectHasStored()
      throws InterruptedException {
    database.execute(ORDERS, "CREATE TABLE log (line text)");
    task.catchUp(Logged.source(database, "orders"));
    String[] noise = {
      "INSERT INTO log SELECT 'line' FROM generate_series(1, 2000)", "UPDATE log SET line = 'read'"
    };

    database.execute(noise);
    long idleEnd = number("SELECT pg_current_wal_lsn() - '0/0'");
    task.until(rows -> confirmed() >= idleEnd);

    task.storeOffsets(false);
    long stored = (Long) task.stored().get("lsn");
    for (int id = 0; id < 3; id++) {
      database.execute("INSERT INTO orders VALUES (" + id + ")");
      database.execute(noise);
      task.take(1);
      int beats = task.notices().size();
      task.until(rows -> task.notices().size() > beats || nudgeAgain(noise));
    }
    assertThat(confirmed()).isLessThanOrEqualTo(stored);
  }

  @Test
  void debeziumMeasuresItsLag() throws Exception {
    database.execute(ORDERS);
    Map<String, String> config = Logged.source(database, "orders");
    config.put("debezium.custom.metric.tags", "test=lag");
    task.catchUp(config);
    task.close();
    database.execute("INSERT INTO orders VALUES (1), (2)");
    Thread.sleep(1500);

    task.start(config).take(2);

    MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
    ObjectName streaming =
        beans
            .queryNames(new ObjectName("debezium.postgres:context=streaming,test=lag,*"), null)
            .iterator()
            .next();
    await().until(() -> (Long) beans.getAttribute(streaming, "MilliSecondsBehindSource") >= 1500);
  }

  @Test
  void aTableThatIsAddedWaitsForItsOpenWriters() throws InterruptedException, SQLException {
    database.execute(ORDERS, "CREATE TABLE later (id int PRIMARY KEY)");
    Map<String, String> config = Logged.source(database, "orders");
    task.catchUp(config);
    config.put("tables", "orders, later");
    try (Connection writer = database.connect()) {
      writer.setAutoCommit(false);
      writer.createStatement().execute("INSERT INTO later VALUES (1)");
      task.start(config)
          .until(
              rows ->
                  database.count(
                              "pg_stat_activity WHERE datname = current_database() AND application_name = 'Millrace'")
                          > 0
                      && database.count("pg_publication_tables") == 2);
      Instant later = Instant.now().plusMillis(500);
      task.until(rows -> Instant.now().isAfter(later));
      writer.commit();
    }

    assertThat(task.texts(1)).containsExactly("later {'id':1} {'id':1}");
  }

  @Test
  void aTableThatIsMadeAgainIsNotFollowedInSilence() throws InterruptedException {
    database.execute(ORDERS);
    Map<String, String> config = Logged.source(database, "orders");
    task.catchUp(config);

    database.execute("DROP TABLE orders;" + ORDERS + "; INSERT INTO orders VALUES (1)");

    assertThatThrownBy(() -> task.take(1))
        .hasMessageContaining("orders was dropped and made again");
    config.put("on.truncate", "report");
    assertThat(task.start(config).texts(1))
        .containsExactly("orders {'id':1} {'id':1,'status':null}");
  }

  @Test
  void partitionsComeThroughTheirTableAndAwkwardNamesStayText() throws InterruptedException {
    database.execute(
        "CREATE SCHEMA \"Sales\"",
        "CREATE TABLE \"Sales\".\"o'r(d\" (\"100% id\" int PRIMARY KEY) PARTITION BY RANGE (\"100% id\")",
        "CREATE TABLE \"Sales\".small PARTITION OF \"Sales\".\"o'r(d\" FOR VALUES FROM (0) TO (10)",
        "INSERT INTO \"Sales\".small VALUES (1)");
    Map<String, String> config = Logged.source(database, "sales.*");
    config.put("on.unlogged", "ignore");
    List<String> records = new ArrayList<>(task.start(config).texts(1));

    database.execute("DELETE FROM \"Sales\".small");

    records.addAll(task.texts(1));
    assertThat(records)
        .containsExactly(
            "Sales.o_r_d {'100% id':1} {'100% id':1}", "Sales.o_r_d {'100% id':1} null");
  }

  @Test
  void removingDropsTheSlotAndThePublicationOnce() throws InterruptedException {
    database.execute(ORDERS);
    Map<String, String> config = Logged.source(database, "orders");
    task.catchUp(config);
    task.close();

    assertThat(database.count(OWN_SLOT) + database.count("pg_publication")).isEqualTo(2);

    Logged.remove(config);

    assertThat(database.count(OWN_SLOT) + database.count("pg_publication")).isZero();
    Logged.remove(config);
  }

  private boolean nudgeAgain(String[] noise) {
    database.execute(noise[0]);
    return false;
  }

  private long confirmed() {
    return number("SELECT confirmed_flush_lsn - '0/0' FROM " + OWN_SLOT);
  }

  private long number(String query) {
    return Long.parseLong(database.rows(query).get(0));
  }
}
