package io.millrace.sink.file.format;

import static java.util.Objects.requireNonNull;

import io.millrace.common.storage.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Bytes in a temporary file, which not even a crash leaves behind. */
final class Spool extends OutputStream {
  static final int BUFFER_BYTES = 1 << 15;

  private byte[] buffer = new byte[BUFFER_BYTES >> 6];
  private int buffered;
  private long size;
  // Many files never outgrow the buffer.
  private @Nullable FileChannel file;

  long size() {
    return size;
  }

  @Override
  public void write(int value) throws IOException {
    if (buffered == buffer.length) {
      makeRoom();
    }
    buffer[buffered++] = (byte) value;
    size++;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      if (buffered == buffer.length) {
        makeRoom();
      }
      int count = Math.min(length - done, buffer.length - buffered);
      System.arraycopy(bytes, offset + done, buffer, buffered, count);
      buffered += count;
      size += count;
      done += count;
    }
  }

  /** All that was written so far. The stream needs no closing. */
  InputStream read() {
    return new InputStream() {
      private long position;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        long inBuffer = position - (size - buffered);
        int count;
        if (inBuffer < 0) {
          count = requireNonNull(file).read(ByteBuffer.wrap(into, offset, length), position);
        } else if (position < size) {
          count = (int) Math.min(length, size - position);
          System.arraycopy(buffer, (int) inBuffer, into, offset, count);
        } else {
          return -1;
        }
        position += count;
        return count;
      }
    };
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void makeRoom() throws IOException {
    if (buffer.length < BUFFER_BYTES) {
      buffer = Arrays.copyOf(buffer, 4 * buffer.length);
      return;
    }
    if (file == null) {
      file = Scratch.open();
    }
    for (ByteBuffer bytes = ByteBuffer.wrap(buffer); bytes.hasRemaining(); ) {
      file.write(bytes);
    }
    buffered = 0;
  }
}
