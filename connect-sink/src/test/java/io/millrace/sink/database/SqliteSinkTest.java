package io.millrace.sink.database;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.storage.FileRoots;
import io.millrace.testing.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqliteSinkTest extends DatabaseSinkSuite {
  @TempDir Path folder;

  @Override
  Database newDatabase() {
    System.setProperty(FileRoots.PROPERTY, folder.toString());
    return Database.sqlite(folder.resolve("test.db"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      INTEGER       | '9007199254740993'                 | integer 9007199254740993
      INTEGER       | 'abc'                              | !not a number
      REAL          | 0.1                                | real 0.1
      DECIMAL(30,20) | 0.12345678901234567890            | !more digits than a 64-bit float
      NUMERIC       | '12'                               | integer 12
      VARCHAR(5)    | '007'                              | text 007
      STRING        | '007'                              | !declare the column as TEXT
      BOOLEAN       | true                               | integer 1
      DATE          | '2024-03-01'                       | text 2024-03-01
      DATETIME      | '2024-03-10 02:30:00.123456+02:00' | text 2024-03-10T00:30:00.123456Z
      JSON          | {'a':[1,null]}                     | text {"a":[1,null]}
      """)
  void aValueArrivesExactlyOrNotAtAll(String type, String input, String expected) {
    roundTrip(type, input, "typeof(v) || ' ' || v", expected);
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
