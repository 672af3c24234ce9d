package io.millrace.source.file;

import io.millrace.common.format.FileParser;
import io.millrace.common.storage.FileChanged;
import io.millrace.common.storage.Location;
import io.millrace.common.storage.Storage;
import io.millrace.common.storage.StoredFile;
import io.millrace.common.task.Outage;
import io.millrace.common.task.Retries;
import io.millrace.common.value.Fingerprint;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** One task's share of the files at {@code path}. Each call waits out outages. */
record Folder(Location location, Storage storage, Retries retries, Predicate<String> isOwn) {
  // What uploads are called until they are complete, and what Windows and Excel leave in a folder.
  private static final Pattern UNFINISHED =
      Pattern.compile(
          "(?is)~\\$.*|thumbs\\.db|desktop\\.ini|.*\\.(tmp|part|partial|filepart|crdownload)");

  /** Oldest first. */
  List<StoredFile> list() throws InterruptedException {
    boolean asksForUnfinished = UNFINISHED.matcher(location.name()).matches();
    return retries.run(() -> storage.list(location)).stream()
        .filter(file -> asksForUnfinished || !UNFINISHED.matcher(file.baseName()).matches())
        .filter(file -> isOwn.test(file.name()))
        .sorted(Comparator.comparing(StoredFile::modified).thenComparing(StoredFile::name))
        .toList();
  }

  /** Whether the path names one file or a local folder, which is not there. */
  boolean isMissing() throws InterruptedException {
    if (location.isGlob()) {
      return false;
    }
    return location.isS3()
        ? FileParser.Format.ofName(location.name()).isPresent()
            && retries.run(() -> storage.find(location.name())).isEmpty()
        : Files.notExists(Path.of(location.name()));
  }

  /** Tells this content under this name from any other, also from the same one put there anew. */
  static String stamp(StoredFile file) {
    return Fingerprint.hex(file.modified() + "/" + file.version());
  }

  void requireUnchanged(StoredFile file) throws InterruptedException {
    if (retries
        .run(() -> storage.find(file.name()))
        .filter(now -> now.version().equals(file.version()))
        .isEmpty()) {
      throw new FileChanged(file);
    }
  }

  /** The name below the folder that the path names. */
  String relative(StoredFile file) {
    String base = location.base() + "/";
    return file.name().startsWith(base) ? file.name().substring(base.length()) : file.baseName();
  }

  /** A stream that goes on at the same byte after an outage. */
  InputStream open(StoredFile file, long offset) {
    return new Resumed(file, offset);
  }

  private final class Resumed extends InputStream {
    private final StoredFile file;
    private long offset;
    private @Nullable InputStream in;

    Resumed(StoredFile file, long offset) {
      this.file = file;
      this.offset = offset;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] buffer, int from, int length) throws IOException {
      try {
        return retries.run(() -> attempt(buffer, from, length));
      } catch (InterruptedException e) {
        throw new Pager.Stopped(e);
      }
    }

    @Override
    public void close() {
      IOUtils.closeQuietly(in);
      in = null;
    }

    private int attempt(byte[] buffer, int from, int length) {
      if (offset >= file.size()) {
        return -1;
      }
      try {
        in = in != null ? in : storage.open(file, offset);
        int count = in.read(buffer, from, (int) Math.min(length, file.size() - offset));
        offset += Math.max(count, 0);
        return count;
      } catch (IOException | Outage e) {
        close();
        throw e instanceof Outage outage ? outage : new Outage("Cannot read " + file.name(), e);
      }
    }
  }
}
