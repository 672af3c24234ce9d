package io.millrace.common.storage.backend;

import static java.util.Objects.requireNonNull;

import io.millrace.common.storage.Storage;
import io.millrace.common.task.Outage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Changes to a file system that overwrite nothing, and outlast a crash. */
final class LocalFiles {
  static final boolean IS_UNIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

  private LocalFiles() {}

  /** False if the name is taken. */
  static boolean create(Path target, Storage.Content content) throws IOException {
    Path draft = target.resolveSibling("." + UUID.randomUUID() + ".part");
    try {
      try (OutputStream out = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW)) {
        content.writeTo(out);
      }
      try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        written.force(true);
      }
      return rename(draft, target);
    } catch (NoSuchFileException e) {
      throw new Outage("The folder of " + target + " was cleared meanwhile", e);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  // A plain rename replaces a file that appears at the last moment; making a link never does.
  static boolean rename(Path from, Path to) throws IOException {
    try {
      Files.createLink(to, from);
    } catch (FileAlreadyExistsException e) {
      if (from.equals(to) || Files.isSymbolicLink(to) || !Files.isSameFile(from, to)) {
        return false;
      }
    } catch (FileSystemException | UnsupportedOperationException e) {
      // Another file system, or one without links.
      try {
        Files.move(from, to);
      } catch (FileAlreadyExistsException taken) {
        return false;
      }
    }
    syncFolder(requireNonNull(to.getParent()));
    Files.deleteIfExists(from);
    return true;
  }

  static boolean deleteTree(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
        for (Path child : children) {
          deleteTree(child);
        }
      }
    }
    return Files.deleteIfExists(path);
  }

  private static void syncFolder(Path folder) throws IOException {
    if (IS_UNIX) {
      try (FileChannel channel = FileChannel.open(folder)) {
        channel.force(true);
      }
    }
  }
}
