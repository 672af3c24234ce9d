package io.millrace.testing;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** Finds the checkout, and the outside files that lie beside it in {@code ../shared}. */
public final class Shared {
  private Shared() {}

  public static Path checkout() {
    Path folder = Path.of("").toAbsolutePath();
    while (!Files.exists(folder.resolve(".mvn/jvm.config"))) {
      folder = requireNonNull(folder.getParent(), "not inside the checkout");
    }
    return folder;
  }

  /** The text of an outside file. Where it is absent, the calling test is skipped. */
  public static String text(String name) throws IOException {
    Path file = checkout().resolveSibling("shared").resolve(name);
    Assumptions.assumeTrue(Files.exists(file), () -> "../shared/" + name + " is absent");
    return Files.readString(file);
  }
}
