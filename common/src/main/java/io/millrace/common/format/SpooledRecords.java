package io.millrace.common.format;

import io.millrace.common.storage.Scratch;
import io.millrace.common.value.JsonReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.util.AbstractList;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * The records of a document that is too large for the heap, kept in a temporary file and parsed
 * again for each pass. As a list it knows only its length and its last item, which is what
 * expressions about paging ask for; {@link #replay} gives the records.
 */
public final class SpooledRecords extends AbstractList<Object> implements AutoCloseable {
  private static final long MAX_BYTES = 1L << 30;
  public static final int MAX_BYTES_AT_ONCE = 32 << 20;

  private final FileChannel file;
  private final Layout layout;
  private final @Nullable Charset charset;
  private final JsonReader json;
  private Consumer<Object> listener = record -> {};
  private final long bytes;
  private long bytesSinceRecord;
  private int size;
  private Object last = Map.of();

  /** Copies the whole input first, so that a download that breaks off yields no record. */
  public SpooledRecords(InputStream in, Layout layout, @Nullable Charset charset, JsonReader json)
      throws IOException {
    this.layout = layout;
    this.charset = charset;
    this.json = json;
    file = spool(in);
    bytes = file.size();
  }

  /** Copies a reply into a file that closing deletes, and returns that at its start. */
  public static FileChannel spool(InputStream in) throws IOException {
    FileChannel file = Scratch.open();
    try {
      OutputStream out = Channels.newOutputStream(file);
      byte[] buffer = new byte[1 << 16];
      for (int count = in.readNBytes(buffer, 0, buffer.length);
          count > 0;
          count = in.readNBytes(buffer, 0, buffer.length)) {
        out.write(buffer, 0, count);
        checkSize(file.position());
      }
      return file.position(0);
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  public static void checkSize(long bytes) {
    if (bytes > MAX_BYTES) {
      throw new ConnectException(
          "The reply is past the size limit of 1 GiB; ask for smaller pages");
    }
  }

  /** Parses the document, hands over each record, and returns the rest with this in their place. */
  public @Nullable Object replay(Consumer<Object> each) throws IOException {
    listener = each;
    size = 0;
    bytesSinceRecord = 0;
    return layout.parse(new Guard(Channels.newInputStream(file.position(0))), charset, json, this);
  }

  public long bytes() {
    return bytes;
  }

  @Override
  public boolean add(Object record) {
    size++;
    last = record;
    bytesSinceRecord = 0;
    listener.accept(record);
    return true;
  }

  @Override
  public Object get(int index) {
    if (index != size - 1) {
      throw new ConnectException(
          "The reply is past the size limit up to which an expression can look at each record; use $last, or ask for smaller pages");
    }
    return last;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Bounds what lies between two records, since that is held in memory. */
  private final class Guard extends FilterInputStream {
    Guard(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      bytesSinceRecord += count;
      if (bytesSinceRecord > MAX_BYTES_AT_ONCE) {
        throw new ConnectException(
            "A record, or what stands around the records, is past the size limit of 32 MiB");
      }
      return count;
    }

    @Override
    public void close() {}
  }
}
