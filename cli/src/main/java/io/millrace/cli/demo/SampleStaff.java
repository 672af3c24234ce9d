package io.millrace.cli.demo;

import io.millrace.common.config.Node;
import io.millrace.common.config.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The examples of a nightly import, with the files of two nights, and of an export. */
record SampleStaff(Path folder, Path database) {
  private static final String FILE = "persons.csv";
  private static final String EXPORTS = "exports";

  void dropFirstNight() throws IOException {
    Files.writeString(folder.resolve(FILE), Resources.text(SampleStaff.class, FILE));
  }

  /** One person changes department, one leaves and one joins. */
  void dropSecondNight() throws IOException {
    Files.writeString(
        folder.resolve(FILE),
        Resources.text(SampleStaff.class, FILE)
            .replace("1988;Sales", "1988;Finance")
            .replaceFirst("0058;.*", "0070;Greta;Holm;greta.holm@example.com;01.01.2001;Sales"));
  }

  Node exportLink() {
    return Node.parse(Resources.text(SampleStaff.class, "table-export.yaml"))
        .with(List.of("source", "connection.url"), "jdbc:sqlite:" + database)
        .with(List.of("destination", "path"), folder.resolve(EXPORTS).toString());
  }

  /** Those of earlier demos are still there. */
  Path lastExport() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve(EXPORTS))) {
      return files
          .filter(Files::isRegularFile)
          .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
          .orElseThrow();
    }
  }

  Node importLink() {
    return Node.parse(Resources.text(SampleStaff.class, "person-import.yaml"))
        .with(List.of("source", "path"), folder.resolve(FILE).toString())
        .with(List.of("source", "settle.ms"), "0")
        .with(List.of("destination", "connection.url"), "jdbc:sqlite:" + database);
  }
}
