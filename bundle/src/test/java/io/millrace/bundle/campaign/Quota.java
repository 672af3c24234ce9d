package io.millrace.bundle.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.Child;
import io.millrace.testing.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** A folder on a small file system of its own, which can be filled. Only root can mount one. */
final class Quota implements Servers.Server {
  private final Path folder = Files.createTempDirectory("millrace-quota");
  private final Path log;
  private final boolean isMounted;

  Quota(Path log) throws IOException {
    this.log = log;
    isMounted = run("mount", "-t", "tmpfs", "-o", "size=256m", "quota", folder.toString()) == 0;
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  Path folder() {
    return folder;
  }

  boolean canFill() {
    return isMounted;
  }

  void fill() throws IOException {
    run("dd", "if=/dev/zero", "of=" + folder.resolve("filling"), "bs=64k");
    // A writer that was cut short may have given a little back already.
    assertThat(Files.getFileStore(folder).getUsableSpace()).isLessThan(1 << 20);
  }

  void free() throws IOException {
    Files.delete(folder.resolve("filling"));
  }

  @Override
  public void close() {
    if (isMounted) {
      run("umount", "--lazy", folder.toString());
    }
    Servers.deleteTree(folder);
  }

  private int run(String... command) {
    return Child.start(new ProcessBuilder(command), log).exitCode();
  }
}
