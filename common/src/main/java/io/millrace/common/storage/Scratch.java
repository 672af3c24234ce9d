package io.millrace.common.storage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Room on the worker's disk for what does not fit into memory. */
public final class Scratch {
  private Scratch() {}

  /** A new file in {@code java.io.tmpdir}, which is gone when it is closed or the process ends. */
  public static FileChannel open() throws IOException {
    return FileChannel.open(
        Files.createTempFile("millrace", null),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }
}
