package io.millrace.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.config.DocumentException;
import io.millrace.common.config.Node;
import io.millrace.common.sql.TableName;
import io.millrace.common.value.JsonWriter;
import io.millrace.common.value.Members;
import io.millrace.testing.ParserContract;
import io.millrace.testing.Sample;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;

/** A text is an offset, as a user hands it to Connect's REST API. */
class BookmarkFuzzTest extends ParserContract {
  private static final TableName PEOPLE = new TableName("public", "people");

  @Override
  protected List<String> seeds() {
    return Stream.of("v1/cdc-postgres.json", "v1/cdc-binlog.json")
        .map(sample -> JsonWriter.text(Sample.of(sample).offsets().get(0).offset()))
        .toList();
  }

  @Override
  protected void use(String text) {
    Map<String, ?> offset = Members.copy(Node.parse(text).value());
    Bookmark bookmark = Bookmark.of(offset);
    bookmark.check(offset.containsKey(PostgresLog.LSN));
    Bookmark next = bookmark.plus(PEOPLE).ended("next", 1, 0);

    assertThat(Bookmark.of(next.offset()).position()).isEqualTo(bookmark.position());
    assertThat(Bookmark.of(next.offset()).loadedAmong(List.of(PEOPLE))).containsExactly(PEOPLE);
  }

  @Override
  protected List<Class<? extends Exception>> refusals() {
    return List.of(DocumentException.class, ConnectException.class);
  }
}
