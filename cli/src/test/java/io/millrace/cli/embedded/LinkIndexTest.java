package io.millrace.cli.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.cli.job.JobFile;
import io.millrace.testing.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinkIndexTest {
  private static final Sample STORED = Sample.of("v1/links.json");

  @TempDir private Path folder;

  @Test
  void aSourceThatHasLeftItsLinkIsKnownUntilItIsRemoved() throws IOException {
    LinkIndex index = new LinkIndex(folder);
    index.note(
        link(
            "[{name: a, connector.class: X}, {name: b, connector.class: X}, {name: c, connector.class: X}]"));
    index.note(link("[{name: a, connector.class: X}]"));

    assertThat(index.forget("feed-c-source", List.of("feed-c-source"))).isEmpty();
    assertThat(index.fileOf("feed")).isEqualTo(folder.resolve("feed.yaml"));
    assertThat(index.forget("feed", List.of("feed-a-source"))).containsExactly("feed-b-source");
    assertThat(index.files()).isEmpty();
  }

  @Test
  void theFirstFormatOpens() throws IOException {
    Files.writeString(folder.resolve("links.json"), STORED.text());
    LinkIndex index = new LinkIndex(folder);

    assertThat(index.fileOf("feed")).isEqualTo(Path.of("/home/ann/feed.yaml"));
    assertThat(index.forget("feed", List.of("feed-a-source"))).containsExactly("feed-b-source");
  }

  @Test
  void thatOfALaterReleaseIsRefused() throws IOException {
    Files.writeString(folder.resolve("links.json"), STORED.ofLaterRelease().text());

    assertThatThrownBy(new LinkIndex(folder)::files)
        .hasMessageContaining("not 99; upgrade Millrace");
  }

  private JobFile link(String sources) throws IOException {
    return JobFile.read(
        Files.writeString(
            folder.resolve("feed.yaml"),
            "{name: feed, destination: {topic: feed}, source: " + sources + "}"));
  }
}
