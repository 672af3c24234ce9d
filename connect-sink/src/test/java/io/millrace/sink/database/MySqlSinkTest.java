package io.millrace.sink.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.sink.task.FakeWorker;
import io.millrace.testing.Database;
import io.millrace.testing.Engine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"MYSQL", "MARIADB"})
class MySqlSinkTest extends SinkCase {
  MySqlSinkTest(Engine server) {
    super(server);
  }

  @Test
  void aGivenIdIsStoredEvenIfItIsZero() {
    database.execute(
        "CREATE TABLE people (id int AUTO_INCREMENT PRIMARY KEY, made datetime DEFAULT now())");
    start();

    deliver("{'id':0}", "{'id':7}");

    assertThat(rows("SELECT id FROM people WHERE made IS NOT NULL ORDER BY id"))
        .containsExactly("0", "7");
  }

  @Test
  void keysThatDifferOnlyInCaseKeepTheirOrder() {
    database.execute("CREATE TABLE people (id varchar(5) PRIMARY KEY, n int, m int)");
    start();

    deliver("{'id':'a','n':1}", "{'id':'A','n':2,'m':2}", "{'id':'a','n':3}");

    assertThat(rows("SELECT * FROM people")).containsExactly("a|3|2");
  }

  @Test
  void aRowBeyondThePacketLimitIsRejected() {
    database.execute("CREATE TABLE people (id int PRIMARY KEY, body longtext)");
    start();

    deliver(
        "{'id':1,'body':'a'}",
        "{'id':2,'body':'" + "x".repeat(5 << 20) + "'}",
        "{'id':3,'body':'c'}");

    assertThat(rows("SELECT id FROM people ORDER BY id")).containsExactly("1", "3");
    assertThat(worker.deadLetters.get(1L)).contains("max_allowed_packet");
  }

  @Test
  void aServerThatTlsDoesNotTrustFailsTheTask() {
    // MySQL has made its own certificate, and MariaDB has none.
    start("connection.url", database.url() + "?sslMode=verify-full");

    assertThatThrownBy(() -> deliver("{'id':1}"))
        .hasMessageContaining("Cannot connect")
        .hasMessageFindingMatch("(?i)ssl|certif");
  }

  @Test
  void aReadOnlySchemaIsWaitedOut() {
    assumeTrue(server == Engine.MYSQL);
    database.execute(PEOPLE, "ALTER SCHEMA READ ONLY = 1");
    start();

    worker.put(worker.records("{'id':1}"));
    FakeWorker.eventually().until(() -> worker.retries() > 0);
    database.execute("ALTER SCHEMA READ ONLY = 0");

    worker.awaitAllCommitted();
    assertThat(database.count("people")).isEqualTo(1);
  }

  @Test
  void anEngineWithoutTransactionsIsRefused() {
    database.execute(PEOPLE + " ENGINE MyISAM");
    start();

    assertThatThrownBy(() -> deliver("{'id':1}")).hasMessageContaining("use InnoDB");
  }

  @Test
  void aTableOfAnotherSchemaIsFound() {
    Database other = server.newDatabase(folder);
    other.execute(PEOPLE);
    start("table.name.format", other.rows("SELECT database()").get(0) + ".${topic}");

    deliver("{'id':1}");

    assertThat(other.count("people")).isEqualTo(1);
  }
}
