package io.millrace.sink.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.millrace.testing.Database;
import io.millrace.testing.Postgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresSinkTest extends DatabaseSinkSuite {
  @Override
  Database newDatabase() {
    return Postgres.shared().newDatabase();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      bigint        | '9007199254740993'                    | 9007199254740993
      bigint        | 1.5                                   | !not a whole number
      bigint        | ''                                    | NULL
      smallint      | 32768                                 | !does not fit into 16 bits
      numeric       | 0.123456789012345678901234567890      | 0.123456789012345678901234567890
      numeric(5,2)  | 1.5                                   | 1.50
      numeric(5,2)  | 1.505                                 | !more than 2 decimal places
      numeric(5,2)  | 1000                                  | !more than 3 digits before the point
      float8        | 0.1                                   | 0.1
      float8        | 9007199254740993                      | !more digits than a 64-bit float
      real          | 0.123456789                           | !more digits than a 32-bit float
      boolean       | 'TRUE'                                | true
      text          | 0.00001                               | 0.00001
      text          | 'a\\u0000b'                           | !U+0000
      text          | 'a\\ud83db'                           | !surrogate
      varchar(5)    | 'abcde '                              | !longer than 5 characters
      code          | 'abcd'                                | !longer than 3 characters
      date          | '2024-03-01'                          | 2024-03-01
      date          | '01/02/2024'                          | !not an ISO 8601 date
      date          | '2024-03-01T10:00:00Z'                | !has a time of day
      time          | '23:59:00.000001'                     | 23:59:00.000001
      timestamp     | '2024-03-10 02:30:00'                 | 2024-03-10 02:30:00
      timestamp     | '2024-03-10T02:30:00.123456+02:00'    | 2024-03-10 00:30:00.123456
      timestamp(0)  | '2024-03-10T02:30:00.5Z'              | !more than 0 digits
      timestamptz   | '2024-07-01T12:00:00'                 | 2024-07-01 09:30:00-02:30
      timestamptz   | '2024-07-01T12:00:00.1234567Z'        | !more than 6 digits
      uuid          | '0F8FAD5B-D9CB-469F-A165-70867728950E' | 0f8fad5b-d9cb-469f-a165-70867728950e
      jsonb         | {'n':1.00000000000000000001,'x':null} | {"n": 1.00000000000000000001, "x": null}
      jsonb         | 'plain'                               | "plain"
      bytea         | 'AQID'                                | \\x010203
      text[]        | ['a,b',null,'NULL','\\\\']            | {"a,b",NULL,"NULL","\\\\"}
      "Billing"."Plan" | 'pro'                              | pro
      "Billing"."Plan" | 'gold'                             | !invalid input value for enum
      """)
  void aValueArrivesExactlyOrNotAtAll(String type, String input, String expected) {
    database.execute(
        "CREATE DOMAIN code AS varchar(3)",
        "CREATE SCHEMA \"Billing\"",
        "CREATE TYPE \"Billing\".\"Plan\" AS ENUM ('pro')");

    roundTrip(type, input, "v::text", expected);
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
  void aNameThatPostgresWouldCutIsRejected() {
    start("auto.create", "true", "auto.evolve", "true");

    deliver("{'a':1}", "{'" + "я".repeat(40) + "':1}");

    assertThat(worker.deadLetters).containsOnlyKeys(1L);
    assertThat(database.rows("SELECT * FROM people")).containsExactly("1");
  }

  @Test
  void aCrashOfTheServerIsWaitedOut() {
    database.execute(PEOPLE);
    start();
    deliver("{'id':1}");

    Postgres.shared().stop();
    try {
      worker.put(records("{'id':2}"));
      await()
          .pollInSameThread()
          .during(Duration.ofMillis(500))
          .until(() -> worker.committable() == 1);
    } finally {
      Postgres.shared().start();
    }

    worker.awaitCommitted(2);
    assertThat(database.count("people")).isEqualTo(2);
    assertThat(worker.deadLetters).isEmpty();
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
      worker.put(records("{'id':1}"));
      await().until(() -> database.count(sessions + " AND wait_event_type = 'Lock'") == 1);

      worker.close();
    }

    await().until(() -> database.count(sessions) == 0);
    assertThat(database.count("people")).isZero();
  }

  @Test
  void aWrongPasswordFailsTheTask() {
    start("connection.password", "hunter2");

    assertThatThrownBy(() -> deliver("{'id':1}"))
        .hasMessageContaining("password authentication failed")
        .hasMessageNotContaining("hunter2");
  }
}
