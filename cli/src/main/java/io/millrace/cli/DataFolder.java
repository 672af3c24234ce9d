package io.millrace.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;

/** The folder of the embedded broker and worker, which one command uses at a time. */
final class DataFolder {
  private final FileChannel lock;

  DataFolder(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      // It will hold every record that passes.
      PosixFileAttributeView permissions =
          Files.getFileAttributeView(Files.createDirectories(folder), PosixFileAttributeView.class);
      if (permissions != null) {
        permissions.setPermissions(PosixFilePermissions.fromString("rwx------"));
      }
    }
    lock =
        FileChannel.open(
            folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (lock.tryLock() == null) {
      lock.close();
      throw new Failure(
          "Another millrace command is using "
              + folder
              + "; stop it, or name another folder with --data");
    }
  }

  void release() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
