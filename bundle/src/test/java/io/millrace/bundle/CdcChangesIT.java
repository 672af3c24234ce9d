package io.millrace.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.millrace.cdc.CdcSourceConnector;
import io.millrace.testing.Database;
import io.millrace.testing.TcpProxy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What change data capture does alike on each database. */
class CdcChangesIT {
  private static final String ORDERS = "CREATE TABLE orders (id int PRIMARY KEY, state varchar(9))";

  @AutoClose private final TaskDriver task = new TaskDriver();

  @ParameterizedTest
  @EnumSource
  void changesFollowTheLoadAcrossRestartsNewColumnsAndNewTables(Logged server)
      throws InterruptedException {
    Database database = server.newDatabase();
    database.execute(
        ORDERS,
        "CREATE TABLE lines_ (no int, region char(2), PRIMARY KEY (region, no))",
        "INSERT INTO orders VALUES (1, 'new'), (2, 'new')",
        "INSERT INTO lines_ VALUES (1, 'eu')");
    Map<String, String> config = Logged.source(database, "orders");

    // The worker dies before it has stored any offset, and a row that it has sent is deleted.
    task.storeOffsets(false);
    assertThat(task.start(config).texts(2)).contains("orders {'id':2} {'id':2,'state':'new'}");
    task.close();
    database.execute("DELETE FROM orders WHERE id = 2");
    task.storeOffsets(true);
    assertThat(task.start(config).texts(2))
        .containsExactly("orders {'id':1} {'id':1,'state':'new'}", "orders {'id':2} null");

    // It dies again between the two records of a changed key.
    database.execute("UPDATE orders SET id = 3");
    assertThat(task.texts(1)).containsExactly("orders {'id':1} null");
    task.close();
    database.execute(
        "ALTER TABLE orders ADD note text",
        "UPDATE orders SET state = 'paid', note = 'x'",
        "CREATE TABLE unrelated (n int)");
    config.put("tables", "orders, lines_");
    assertThat(TaskDriver.texts(task.catchUp(config)))
        .containsExactly(
            "lines_ {'region':'eu','no':1} {'no':1,'region':'eu'}",
            "orders {'id':1} null",
            "orders {'id':3} {'id':3,'state':'new','note':'x'}",
            "orders {'id':3} {'id':3,'state':'paid','note':'x'}");
    task.close();

    database.execute("DELETE FROM lines_", "INSERT INTO orders VALUES (4, NULL, 'y')");
    assertThat(TaskDriver.texts(task.catchUp(config)))
        .containsExactly(
            "lines_ {'region':'eu','no':1} null",
            "orders {'id':4} {'id':4,'state':null,'note':'y'}");
  }

  @ParameterizedTest
  @EnumSource
  void aTruncationStopsTheTaskUntilItIsAccepted(Logged server) throws InterruptedException {
    Database database = server.newDatabase();
    database.execute(ORDERS);
    Map<String, String> config = Logged.source(database, "orders");
    task.catchUp(config);
    database.execute("INSERT INTO orders VALUES (1, 'old')");
    task.take(1);

    database.execute("TRUNCATE orders", "INSERT INTO orders VALUES (2, 'new')");

    assertThatThrownBy(() -> task.take(1))
        .hasMessageContainingAll("orders lost its rows to a TRUNCATE", "on.truncate=report");
    config.put("on.truncate", "report");
    assertThat(task.start(config).texts(1))
        .containsExactly("orders {'id':2} {'id':2,'state':'new'}");
    assertThat(truncations()).isOne();
  }

  @ParameterizedTest
  @EnumSource
  void envelopesAreDebeziumsOwn(Logged server) throws InterruptedException {
    Database database = server.newDatabase();
    database.execute(
        ORDERS,
        server == Logged.POSTGRES
            ? "ALTER TABLE orders ADD at timestamptz, ADD here timestamp(6)"
            : "ALTER TABLE orders ADD at timestamp NULL, ADD here datetime(6)",
        server == Logged.POSTGRES ? "SET TimeZone = 'UTC'" : "SET time_zone = '+00:00'",
        "INSERT INTO orders VALUES (1, 'new', '2024-03-10 02:30:00', '1970-01-01 00:00:01')");
    Map<String, String> config = Logged.source(database, "orders");
    config.putAll(
        Map.of(
            "record.format", "envelope",
            "topic", "shop.{{ $name }}",
            "debezium.column.mask.with.2.chars", ".*state"));
    assertThat(new CdcSourceConnector().validate(config).configValues())
        .allSatisfy(value -> assertThat(value.errorMessages()).isEmpty());
    List<SourceRecord> events = new ArrayList<>(task.start(config).take(1));

    database.execute("UPDATE orders SET state = 'paid'", "DELETE FROM orders", "TRUNCATE orders");

    events.addAll(task.take(4));
    assertThat(events)
        .allMatch(event -> event.topic().equals("shop.orders"))
        .map(event -> event.value() == null ? "tombstone" : ((Struct) event.value()).get("op"))
        .containsExactly("r", "u", "d", "tombstone", "t");
    assertThat(TaskDriver.texts(events.subList(0, 2)))
        .allMatch(
            text ->
                text.contains("'after':{'id':1,'state':'**'")
                    && text.matches(
                        ".*'after':[^}]*'at':'2024-03-10T02:30:00(.0+)?Z','here':1000000}.*"));
  }

  @ParameterizedTest
  @EnumSource
  void aLostPositionFailsTheTaskAndAResetLoadsAfresh(Logged server) throws InterruptedException {
    Database database = server.newDatabase();
    database.execute(ORDERS);
    Map<String, String> config = Logged.source(database, "orders");
    task.catchUp(config);
    task.close();
    database.execute("INSERT INTO orders VALUES (1, 'missed')");
    await().ignoreExceptions().until(() -> discardLog(server, database));

    assertThatThrownBy(() -> task.start(config).take(1))
        .hasMessageContainingAll("no longer", "To load afresh", "reset the connector's offsets");

    Map<Map<String, ?>, Map<String, ?>> reset = new HashMap<>();
    reset.put(Map.of("database", "any"), null);
    new CdcSourceConnector().alterOffsets(config, reset);
    task.forgetOffsets();
    assertThat(TaskDriver.texts(task.catchUp(config)))
        .containsExactly("orders {'id':1} {'id':1,'state':'missed'}");
  }

  @ParameterizedTest
  @EnumSource
  void aServerThatFallsSilentIsReachedAgain(Logged server)
      throws IOException, InterruptedException {
    Database database = server.newDatabase();
    database.execute(ORDERS);
    try (TcpProxy proxy = new TcpProxy(database.port())) {
      Map<String, String> config = Logged.source(database.atPort(proxy.port()), "orders");
      config.put("timeout.ms", "1500");
      if (server == Logged.POSTGRES) {
        // The server must give up the slot's old reader too.
        config.merge("connection.url", "?options=-c%20wal_sender_timeout=2s", String::concat);
      }
      task.catchUp(config);

      proxy.goSilentAfter(1);
      database.execute("INSERT INTO orders VALUES (0, 'any')");
      await().until(proxy::hasGoneSilent);
      database.execute("INSERT INTO orders VALUES (1, 'late')");

      assertThat(
              TaskDriver.texts(
                  task.until(rows -> TaskDriver.texts(rows).toString().contains("late"))))
          .contains("orders {'id':0} {'id':0,'state':'any'}");
      task.close();
    }
  }

  @Test
  void anyConnectionOfAStartThatGetsNoAnswerIsGivenUp() throws IOException, InterruptedException {
    Database database = Logged.MYSQL.newDatabase();
    database.execute(ORDERS);
    try (TcpProxy proxy = new TcpProxy(database.port())) {
      Map<String, String> config = Logged.source(database.atPort(proxy.port()), "orders");
      config.put("timeout.ms", "1500");
      task.catchUp(config);

      // The first two are the task's own; Debezium's for SQL and for the log follow.
      for (int connection = 3; connection <= 5; connection++) {
        task.close();
        database.execute("INSERT INTO orders VALUES (" + connection + ", 'new')");
        proxy.silenceConnection(connection);

        assertThat(TaskDriver.texts(task.catchUp(config)))
            .endsWith("orders {'id':%1$d} {'id':%1$d,'state':'new'}".formatted(connection));
      }
      assertThat(proxy.hasGoneSilent()).isTrue();
      task.close();
    }
  }

  @Test
  void aColumnWhoseTypeHasChangedSinceAnEventIsReadFromTheRow() throws InterruptedException {
    Database database = Logged.MARIADB.newDatabase();
    database.execute(ORDERS);
    Map<String, String> config = Logged.source(database, "orders");
    task.catchUp(config);
    task.close();

    database.execute(
        "INSERT INTO orders VALUES (1, 'new')",
        "UPDATE orders SET state = '3'",
        "ALTER TABLE orders MODIFY state int",
        "CREATE OR REPLACE TABLE other (n int)");

    assertThat(task.start(config).texts(2)).containsOnly("orders {'id':1} {'id':1,'state':3}");
    database.execute("CREATE OR REPLACE TABLE orders (id int PRIMARY KEY)");
    assertThatThrownBy(() -> task.take(1)).hasMessageContaining("orders lost rows to DDL");

    config.putAll(Map.of("on.truncate", "report", "heartbeat.interval.ms", "60000"));
    task.catchUp(config);
    database.execute("DROP TABLE other, orders", ORDERS);
    task.until(rows -> truncations() >= 2);
  }

  private long truncations() {
    return task.notices().stream()
        .filter(notice -> notice.headers().lastWithName("millrace.truncated") != null)
        .count();
  }

  private static boolean discardLog(Logged server, Database database) {
    if (server == Logged.POSTGRES) {
      database.execute(
          "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database()");
      return true;
    }
    database.execute("FLUSH BINARY LOGS");
    List<String> files = database.rows("SHOW BINARY LOGS");
    database.execute(
        "PURGE BINARY LOGS TO '" + files.get(files.size() - 1).replaceAll("\\|.*", "") + "'");
    return database.rows("SHOW BINARY LOGS").size() == 1;
  }
}
