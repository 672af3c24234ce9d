package io.millrace.source.file;

import io.millrace.common.format.Ending;
import io.millrace.common.format.Records;
import io.millrace.common.storage.StoredFile;
import io.millrace.common.value.Footprint;
import io.millrace.source.task.Item;
import io.millrace.source.task.Origin;
import io.millrace.source.task.Parts;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Header;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Parses one version of a file into pages of items. */
record Pager(Folder folder, Formats formats, Items items) {
  private static final String FILE_HEADER = "millrace.file";
  private static final String LINE_HEADER = "millrace.line";

  private static final Logger LOG = LoggerFactory.getLogger(Pager.class);
  private static final int PAGE_BYTES = 1 << 20;
  private static final int BYTES_AROUND_A_VALUE = 400;

  record Result(long records, Ending ending) {}

  interface Output {
    void accept(List<Item> page, long bytes) throws InterruptedException;
  }

  /** The bookmark behind so many records, if the file has its own offset. */
  interface Bookmarks {
    Parts.@Nullable Bookmark behind(long records);
  }

  /** Carries a stop, or a failure that is not the file's, through its parser. */
  static final class Stopped extends IOException {
    Stopped(Exception reason) {
      super(reason);
    }

    static RuntimeException reason(IOException thrown) throws InterruptedException {
      if (thrown.getCause() instanceof InterruptedException stop) {
        throw stop;
      }
      return thrown.getCause() instanceof RuntimeException failure
          ? failure
          : new UncheckedIOException(thrown);
    }
  }

  /**
   * Passes over the first {@code skip} records. Those before a fault of the file still go out.
   *
   * @throws FileChanged in place of any record or fault that may be another version's
   */
  Result read(StoredFile file, long skip, Bookmarks bookmarks, Output out)
      throws InterruptedException {
    // Whoever made an empty file may be about to fill it, whatever it is called.
    if (file.size() == 0) {
      return new Result(0, Ending.CUT);
    }
    Filling pages = new Filling(file, skip, bookmarks, out);
    Ending ending;
    try (InputStream in = folder.open(file, 0)) {
      ending = formats.read(file, in, pages);
    } catch (Stopped e) {
      throw Stopped.reason(e);
    } catch (IOException | RuntimeException e) {
      folder.requireUnchanged(file);
      pages.flush();
      throw e instanceof ConnectException
          ? new ConnectException("Cannot read " + file.name() + ": " + e.getMessage(), e.getCause())
          : new ConnectException("Cannot read " + file.name(), e);
    }
    pages.flush();
    return new Result(pages.records, ending);
  }

  private final class Filling implements Records {
    private final StoredFile file;
    private final long skip;
    private final Bookmarks bookmarks;
    private final Output out;
    private final Header name;
    private final Header line;
    private List<Item> page = new ArrayList<>();
    private long bytes;
    private long records;

    Filling(StoredFile file, long skip, Bookmarks bookmarks, Output out) {
      this.file = file;
      this.skip = skip;
      this.bookmarks = bookmarks;
      this.out = out;
      this.name = header(FILE_HEADER, folder.relative(file));
      this.line = header(LINE_HEADER, "");
    }

    @Override
    public void add(Object record, long number) throws Stopped {
      if (++records <= skip) {
        return;
      }
      Origin origin =
          new Origin(
              List.of(name, line.with(Schema.INT64_SCHEMA, number)), bookmarks.behind(records));
      Item item = items.item(record, file, number, origin);
      if (item != null) {
        page.add(item);
        bytes += BYTES_AROUND_A_VALUE + Footprint.of(item.value().value());
      }
      try {
        if (bytes >= PAGE_BYTES) {
          flush();
        }
      } catch (InterruptedException | RuntimeException e) {
        throw new Stopped(e);
      }
    }

    @Override
    public void guessedHeader(long number) {
      // A key's field would be missing from a record that was taken for the header.
      if (items.keyFields().isEmpty()) {
        LOG.warn(
            "{}: line {} is taken for the header, but looks like the rows below. Set csv.header.row to confirm that, or csv.columns if it is a record",
            file.name(),
            number);
      }
    }

    void flush() throws InterruptedException {
      // An object cannot change under its reader.
      if (!folder.location().isS3()) {
        folder.requireUnchanged(file);
      }
      if (!page.isEmpty()) {
        out.accept(page, bytes);
        page = new ArrayList<>(page.size());
        bytes = 0;
      }
    }

    private static Header header(String key, String value) {
      return new ConnectHeaders().addString(key, value).lastWithName(key);
    }
  }
}
