package io.millrace.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The release zips of this build, unpacked as a user would. */
public final class Release {
  private Release() {}

  /** {@code kind} is {@code plugins} or {@code cli}. */
  public static Path zip(String kind) {
    try (Stream<Path> files = Files.list(Shared.checkout().resolve("bundle/target"))) {
      return files
          .filter(file -> file.toString().endsWith("-" + kind + ".zip"))
          .findFirst()
          .orElseThrow();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path unpack(String kind, Path folder) {
    try (ZipFile zip = new ZipFile(zip(kind).toFile())) {
      for (ZipEntry entry : zip.stream().filter(entry -> !entry.isDirectory()).toList()) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip.getInputStream(entry), file, StandardCopyOption.REPLACE_EXISTING);
      }
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
