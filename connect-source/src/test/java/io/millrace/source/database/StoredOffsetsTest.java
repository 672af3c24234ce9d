package io.millrace.source.database;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.Engine;
import io.millrace.testing.Sample;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tables, read on from each kind of stored offset. */
class StoredOffsetsTest extends SourceCase {
  private static final String PEOPLE =
      "CREATE TABLE people (id bigint PRIMARY KEY, updated timestamp)";
  private static final String DATED =
      "INSERT INTO people VALUES (1, '2024-03-01 10:00:00'), (2, '2024-03-01 12:00:00'), (3, NULL)";

  @Test
  void aTimeCursorKnowsWhatItSentWithinItsLookback() throws InterruptedException {
    use(Engine.SQLITE, PEOPLE, DATED, "INSERT INTO people VALUES (4, '2024-03-01 14:00:00')");

    assertThat(resume("v1/database-time.json", "cursor.column=updated")).containsExactly(4L);
  }

  @Test
  void anIdCursorStillAsksForItsGaps() throws InterruptedException {
    use(Engine.SQLITE, PEOPLE, "INSERT INTO people (id) VALUES (1), (2), (3), (4), (50), (51)");

    assertThat(resume("v1/database-id.json", "cursor.column=id", "cursor.lookback=10"))
        .containsExactly(3L, 51L);
  }

  @Test
  void aFullReadGoesOnWhereItsLimitCutIt() throws InterruptedException {
    use(
        Engine.SQLITE,
        PEOPLE,
        "INSERT INTO people (id) SELECT n FROM " + Engine.SQLITE.numbers(1005));

    assertThat(resume("v1/database-full.json", "limit=1002")).isEqualTo(ids(1003, 1005));
  }

  private List<Object> resume(String sample, String... settings) throws InterruptedException {
    Sample.of(sample).restore(worker);
    readPeople(settings);
    return values(worker.run(), "id");
  }

  private void readPeople(String... settings) {
    start(
        Stream.concat(Stream.of("tables=people", "poll.interval.ms=600000"), Stream.of(settings))
            .toArray(String[]::new));
  }
}
