package io.millrace.common.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.millrace.common.config.Settings;
import io.millrace.common.sql.Dialect.Fault;
import io.millrace.common.sql.settings.DatabaseLogin;
import io.millrace.common.storage.FileRoots;
import io.millrace.testing.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What SQLite's driver leaves to its user. */
class SqliteSessionTest {
  @TempDir Path folder;

  @BeforeEach
  void allowRoot() {
    System.setProperty(FileRoots.PROPERTY, folder.toString());
  }

  @Test
  void aQueryThatYieldsNoRowEndsWithTheTimeOut() throws SQLException {
    String count =
        "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 1e8) SELECT max(n) FROM c";
    try (Session session = login("a.db").connect(Duration.ofMillis(1))) {
      assertThatThrownBy(() -> session.query(count, row -> true))
          .isInstanceOfSatisfying(
              SQLException.class,
              e -> assertThat(session.dialect().fault(e)).isEqualTo(Fault.OUTAGE));
    }
  }

  @Test
  void anIdleSessionIsNotTrustedSinceItsFileMayHaveBeenReplaced() throws SQLException {
    try (Session session = login("a.db").connect(Duration.ofSeconds(30))) {
      await()
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(1100))
          .until(() -> !session.isAlive());
    }
  }

  @Test
  void aFileThatIsReplacedUnderAWriterIsAnOutage() throws SQLException, IOException {
    create("a.db");
    create("b.db");
    try (Session session = login("a.db").connect(Duration.ofSeconds(30))) {
      Files.move(
          folder.resolve("b.db"), folder.resolve("a.db"), StandardCopyOption.REPLACE_EXISTING);

      assertThatThrownBy(() -> session.update("INSERT INTO t VALUES (1)"))
          .isInstanceOfSatisfying(
              SQLException.class,
              e -> assertThat(session.dialect().fault(e)).isEqualTo(Fault.OUTAGE));
    }
  }

  @Test
  void aFileThatItsCrashedWriterHasYetToRecoverIsAnOutage() throws SQLException, IOException {
    try (Connection writer = create("a.db").connect();
        Statement statement = writer.createStatement()) {
      // The row outgrows the cache, so that the journal is in use before the commit.
      statement.execute("PRAGMA cache_size = 1");
      writer.setAutoCommit(false);
      statement.execute("INSERT INTO t VALUES (randomblob(500000))");
      Files.copy(folder.resolve("a.db"), folder.resolve("b.db"));
      Files.copy(folder.resolve("a.db-journal"), folder.resolve("b.db-journal"));
    }
    DatabaseLogin login = login("b.db");

    assertThatThrownBy(
            () -> {
              try (Session session = login.connectToRead(Duration.ofSeconds(30))) {
                session.query("SELECT * FROM t", row -> true);
              }
            })
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(login.dialect().fault(e)).isEqualTo(Fault.OUTAGE));
  }

  private Database create(String name) {
    Database database = Database.sqlite(folder.resolve(name));
    database.execute("CREATE TABLE t (v)");
    return database;
  }

  private DatabaseLogin login(String name) {
    return new DatabaseLogin(
        new Settings(
            DatabaseLogin.define(new ConfigDef()),
            Database.sqlite(folder.resolve(name)).settings()));
  }
}
