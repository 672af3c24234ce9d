package io.millrace.sink.database;

import static io.millrace.testing.SinkDriver.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.testing.Engine;
import io.millrace.testing.Postgres;
import io.millrace.testing.TcpProxy;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"POSTGRES", "MYSQL", "MARIADB"})
class OutageTest extends SinkCase {
  OutageTest(Engine server) {
    super(server);
  }

  @BeforeEach
  void createTable() {
    database.execute(PEOPLE, "INSERT INTO people (id) VALUES (1), (2)");
  }

  @AfterEach
  void nothingIsRejected() {
    assertThat(worker.deadLetters).isEmpty();
  }

  @Test
  void aCrashIsWaitedOut() {
    start();
    deliver("{'id':3}");

    (server.isMySql() ? (Runnable) server.mySql()::stop : (Runnable) Postgres.shared()::stop).run();
    try {
      worker.put(worker.records("{'id':4}"));
      eventually().until(() -> worker.retries() > 1);
      assertThat(worker.committable()).isEqualTo(1);
    } finally {
      (server.isMySql() ? (Runnable) server.mySql()::start : (Runnable) Postgres.shared()::start)
          .run();
    }

    worker.awaitAllCommitted();
    assertThat(database.count("people WHERE id = 4")).isEqualTo(1);
  }

  @Test
  void aReadOnlyServerIsWaitedOut() throws SQLException {
    String name = rows(server.isMySql() ? "SELECT database()" : "SELECT current_database()").get(0);
    String readOnly =
        switch (server) {
          case MYSQL -> "SET GLOBAL transaction_read_only = ";
          case MARIADB -> "SET GLOBAL tx_read_only = ";
          default -> "ALTER DATABASE " + name + " SET default_transaction_read_only = ";
        };
    try (Connection admin = database.connect();
        Statement statement = admin.createStatement()) {
      statement.execute(readOnly + "on");
      try {
        start();
        worker.put(worker.records("{'id':3}"));
        eventually().until(() -> worker.retries() > 1);
      } finally {
        statement.execute(readOnly + "off");
      }
    }

    worker.awaitAllCommitted();
    assertThat(database.count("people")).isEqualTo(3);
  }

  @Test
  void aConnectionThatGoesSilentInTheMiddleOfALoadIsReplaced() throws IOException {
    database.execute("CREATE TABLE pages (id bigint PRIMARY KEY, body text)");
    String body = "x".repeat(10_000);
    try (TcpProxy proxy = new TcpProxy(database.port())) {
      start("connection.url", database.atPort(proxy.port()).url(), "timeout.ms", "1500");
      proxy.goSilentAfter(200_000);

      worker.deliver(
          IntStream.range(0, 700)
              .mapToObj(id -> worker.record("pages", null, Map.of("id", id, "body", body)))
              .toList());

      assertThat(proxy.hasGoneSilent()).isTrue();
    }
    assertThat(database.count("pages")).isEqualTo(700);
  }

  @Test
  void aConnectionThatGoesSilentWhileIdleIsReplaced() throws IOException, InterruptedException {
    try (TcpProxy proxy = new TcpProxy(database.port())) {
      start("connection.url", database.atPort(proxy.port()).url(), "timeout.ms", "1500");
      worker.deliver(worker.records("{'id':1}"));
      proxy.goSilentAfter(1);
      // Only then is the connection tried before it is used.
      Thread.sleep(1200);

      worker.deliver(worker.records("{'id':2}"));

      assertThat(proxy.hasGoneSilent()).isTrue();
    }
    assertThat(database.count("people")).isEqualTo(2);
  }

  @Test
  void aDeadlockIsRetried() throws SQLException {
    start();
    try (Connection other = database.connect();
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      // PostgreSQL ends whoever looks first, and MySQL whoever has done less.
      statement.execute(
          server.isMySql()
              ? "INSERT INTO people (id) VALUES (11), (12), (13), (14), (15), (16)"
              : "SET deadlock_timeout = '1min'");
      statement.execute("UPDATE people SET tier = 'other' WHERE id = 2");
      worker.put(worker.records("{'id':1,'city':'Oslo'}", "{'id':2,'city':'Bonn'}"));
      eventually()
          .until(() -> rows("SELECT id FROM people WHERE id = 1 FOR UPDATE SKIP LOCKED").isEmpty());

      statement.execute("UPDATE people SET tier = 'other' WHERE id = 1");
      eventually().until(() -> worker.retries() > 0);
      other.commit();
    }

    worker.awaitAllCommitted();
    assertThat(rows("SELECT * FROM people WHERE id < 3 ORDER BY id"))
        .containsExactly("1|Oslo|other", "2|Bonn|other");
  }

  @Test
  void aLockThatOutlastsTheTimeOutIsWaitedOut() throws SQLException {
    start("timeout.ms", "1000");
    try (Connection other = database.connect();
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.execute("UPDATE people SET tier = 'other' WHERE id = 2");
      worker.put(worker.records("{'id':2,'city':'Bonn'}"));
      eventually().until(() -> worker.retries() > 0);
      other.commit();
    }

    worker.awaitAllCommitted();
    assertThat(rows("SELECT * FROM people WHERE id = 2")).containsExactly("2|Bonn|other");
  }

  @Test
  void aWrongPasswordFailsTheTaskAndIsNotShown() {
    start("connection.url", database.url() + "?password=hunter2");

    assertThatThrownBy(() -> deliver("{'id':1}"))
        .hasMessageFindingMatch("password authentication failed|Access denied")
        .hasMessageNotContaining("hunter2");
  }
}
