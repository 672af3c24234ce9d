package io.millrace.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scan of {@link SecretsIT} can fail. */
class MarkersTest {
  @TempDir private Path folder;

  @Test
  void aMarkerIsFoundInEachSpellingAndInPart() {
    Markers markers = new Markers("Qz7kWm4xRv", folder);
    String marker = markers.next();

    assertThat(Telltale.spellings(marker))
        .hasSize(7)
        .doesNotHaveDuplicates()
        .allSatisfy(spelling -> assertThat(markers.leaksIn("a\n" + spelling + "\nb")).hasSize(1));
    assertThat(markers.leaksIn(marker.substring(0, 10) + "...")).hasSize(1);
    assertThat(markers.leaksIn("[redacted]" + marker.substring(20))).hasSize(1);
    assertThat(markers.leaksIn("Bearer [redacted]")).isEmpty();
  }
}
