package io.millrace.common.storage.backend;

import static java.util.Objects.requireNonNull;

import io.millrace.common.storage.FileChanged;
import io.millrace.common.storage.FileRoots;
import io.millrace.common.storage.Location;
import io.millrace.common.storage.Storage;
import io.millrace.common.storage.StorageException;
import io.millrace.common.storage.StoredFile;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The worker's own folders. Each name is held against the {@link FileRoots} whenever it is used.
 */
final class LocalStorage implements Storage {
  private static final String ATTRIBUTES =
      LocalFiles.IS_UNIX
          ? "unix:size,lastModifiedTime,isRegularFile,ino"
          : "size,lastModifiedTime,isRegularFile";

  @Override
  public List<StoredFile> list(Location location) {
    // A name such as "report [1].csv" is taken as it stands, if there is such a thing.
    Location effective =
        Files.exists(path(location.name())) ? Location.literal(location.name()) : location;
    Path base = allowed(effective.base());
    if (!Files.isDirectory(base)) {
      return find(effective.name()).stream().toList();
    }
    List<StoredFile> found = new ArrayList<>();
    LocalFaults.run(
        "list",
        location.name(),
        () ->
            Files.walkFileTree(
                base,
                Set.of(),
                effective.depth(),
                new SimpleFileVisitor<>() {
                  @Override
                  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    String relative =
                        base.relativize(file).toString().replace(File.separatorChar, '/');
                    if (effective.includes(relative)
                        && !Files.isDirectory(file)
                        && Files.exists(file)) {
                      find(effective.base() + "/" + relative).ifPresent(found::add);
                    }
                    return FileVisitResult.CONTINUE;
                  }

                  @Override
                  public FileVisitResult visitFileFailed(Path file, IOException e)
                      throws IOException {
                    if (e instanceof NoSuchFileException) {
                      return FileVisitResult.CONTINUE;
                    }
                    throw e;
                  }
                }));
    found.sort(Comparator.comparing(StoredFile::name));
    return found;
  }

  @Override
  public Optional<StoredFile> find(String name) {
    return LocalFaults.run(
        "look at",
        name,
        () -> {
          try {
            Map<String, Object> file = Files.readAttributes(allowed(name), ATTRIBUTES);
            long size = (Long) requireNonNull(file.get("size"));
            Instant modified =
                ((FileTime) requireNonNull(file.get("lastModifiedTime"))).toInstant();
            String version = size + "/" + modified + "/" + file.getOrDefault("ino", 0);
            return Optional.of(new StoredFile(name, size, modified, version))
                .filter(any -> Objects.equals(file.get("isRegularFile"), true));
          } catch (NoSuchFileException e) {
            return Optional.empty();
          }
        });
  }

  @Override
  public InputStream open(StoredFile file, long offset) {
    return onVersion(
        "read",
        file,
        () -> {
          FileChannel channel =
              FileChannel.open(
                  allowed(file.name()), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
          return new CheckedInput(
              Channels.newInputStream(channel.position(offset)),
              e -> LocalFaults.of("read", file.name(), e),
              () -> require(file));
        });
  }

  @Override
  public boolean create(String name, Content content) {
    return LocalFaults.run("write", name, () -> LocalFiles.create(prepared(name), content));
  }

  @Override
  public boolean move(StoredFile file, String name) {
    return onVersion("move", file, () -> LocalFiles.rename(path(file.name()), prepared(name)));
  }

  @Override
  public void delete(StoredFile file) {
    LocalFaults.run(
        "delete", file.name(), () -> isCurrent(file) && Files.deleteIfExists(path(file.name())));
  }

  @Override
  public void clear(String folder) {
    LocalFaults.run("clear", folder, () -> LocalFiles.deleteTree(allowed(folder)));
  }

  @Override
  public void cancel() {}

  @Override
  public void close() {}

  private <T> T onVersion(String verb, StoredFile file, LocalFaults.Action<T> action) {
    require(file);
    return LocalFaults.run(
        verb,
        file.name(),
        () -> {
          try {
            return action.run();
          } catch (NoSuchFileException e) {
            require(file);
            throw e;
          }
        });
  }

  private void require(StoredFile file) {
    if (!isCurrent(file)) {
      throw new FileChanged(file);
    }
  }

  private boolean isCurrent(StoredFile file) {
    return find(file.name()).filter(now -> now.version().equals(file.version())).isPresent();
  }

  /** Where a new file goes, in a folder that now exists. */
  private static Path prepared(String name) throws IOException {
    Path target = path(name);
    return Files.createDirectories(allowed(String.valueOf(target.getParent())))
        .resolve(target.getFileName());
  }

  private static Path path(String name) {
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw new StorageException(
          "The worker cannot spell " + name + "; run it in a UTF-8 locale", e);
    }
  }

  private static Path allowed(String name) {
    try {
      return FileRoots.check(path(name).toString());
    } catch (IllegalArgumentException e) {
      throw new StorageException(String.valueOf(e.getMessage()), null);
    }
  }
}
