package io.millrace.sink.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.sink.task.FakeWorker;
import io.millrace.testing.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteSinkTest extends SinkCase {
  SqliteSinkTest() {
    super(Engine.SQLITE);
  }

  @Test
  void aLockedFileIsWaitedOut() throws SQLException {
    database.execute(PEOPLE);
    start("timeout.ms", "100");
    try (Connection other = database.connect();
        Statement statement = other.createStatement()) {
      statement.execute("BEGIN EXCLUSIVE");
      worker.put(worker.records("{'id':1}"));
      FakeWorker.eventually().until(() -> worker.retries() > 0);
    }

    worker.awaitAllCommitted();
    assertThat(database.count("people")).isEqualTo(1);
  }

  @Test
  void aRowThatEndsTheWholeTransactionIsRejectedAlone() {
    database.execute(
        "CREATE TABLE people (id int PRIMARY KEY, city text NOT NULL ON CONFLICT ROLLBACK)");
    start();
    deliver(20, id -> "{'id':" + id + ",'city':'Oslo'}");

    deliver(20, id -> "{'id':" + id + ",'city':" + (id == 15 ? "null" : "'Bonn'") + "}");

    assertThat(worker.deadLetters).containsOnlyKeys(35L);
    assertThat(rows("SELECT id FROM people WHERE city <> 'Bonn'")).containsExactly("15");
  }

  @Test
  void aLinkCannotLeadOutOfTheRoots(@TempDir Path outside) throws IOException {
    Files.createSymbolicLink(folder.resolve("link"), outside);

    for (String path : List.of("link/a.db", "../a.db", "missing/../link/a.db")) {
      assertThatThrownBy(() -> start("connection.url", "jdbc:sqlite:" + folder + "/" + path))
          .hasMessageContaining("MILLRACE_FILE_ROOTS");
    }
  }
}
