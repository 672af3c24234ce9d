package io.millrace.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.sql.TableName;
import io.millrace.testing.Sample;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BookmarkTest {
  @Test
  void aStoredOffsetOfPostgresOpens() {
    Bookmark stored = open(Sample.of("v1/cdc-postgres.json"));

    assertThat(stored.position()).isEqualTo(Map.of("lsn", 26359048L));
    assertThat(
            stored.loadedAmong(
                List.of(new TableName("public", "people"), new TableName("public", "new"))))
        .containsExactly(new TableName("public", "people"));
    assertThat(stored.hasEnded("first")).isTrue();
  }

  @Test
  void aStoredOffsetOfABinaryLogOpens() {
    Bookmark stored = open(Sample.of("v1/cdc-binlog.json"));

    assertThat(stored.position())
        .isEqualTo(
            Map.of(
                "file",
                "earlier.000002",
                "pos",
                1525L,
                "gtids",
                "fa42f164-06ab-11f2-91d9-02fc00000001:1-6"));
    assertThat(stored.loadedAmong(List.of(new TableName("shop", "people")))).hasSize(1);
  }

  @Test
  void thatOfALaterReleaseIsRefusedAlsoWithItsVersionAsText() {

    assertThatThrownBy(() -> Bookmark.of(Map.of("version", "2", "lsn", 1L)))
        .hasMessageContaining("The offset has format 2");
  }

  private static Bookmark open(Sample sample) {
    return Bookmark.of(sample.offsets().get(0).offset());
  }
}
