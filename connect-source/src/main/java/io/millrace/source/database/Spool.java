package io.millrace.source.database;

import io.millrace.common.storage.Scratch;
import io.millrace.common.value.Footprint;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one statement, kept so that its transaction can end before Kafka has them. They lie
 * in pages: the first in memory, and any more in a temporary file.
 */
final class Spool implements AutoCloseable {
  private static final long MEMORY_BYTES = 10 << 20;
  private static final long PAGE_BYTES = 1 << 20;

  private final List<Leaf> inMemory = new ArrayList<>();
  private List<@Nullable Object[]> filling = new ArrayList<>();
  private long fillingBytes;
  private @Nullable FileChannel file;
  private int onFile;
  private long count;
  private long bytes;

  /** Some rows, and the heap that they hold. */
  record Leaf(List<@Nullable Object[]> rows, long bytes) implements Serializable {}

  /** Takes one leaf after another. */
  interface Visitor {
    void visit(Leaf leaf, boolean isLast) throws InterruptedException;
  }

  /** Takes a row that holds these columns. */
  void add(List<Term> terms, ResultSet result) throws SQLException {
    @Nullable Object[] row = new Object[terms.size()];
    if (fillingBytes >= PAGE_BYTES) {
      shelve(new Leaf(filling, fillingBytes));
      filling = new ArrayList<>();
      fillingBytes = 0;
    }
    long size = 0;
    for (int i = 0; i < row.length; i++) {
      row[i] = terms.get(i).fetch(result, i + 1);
      size += Footprint.of(row[i]);
    }
    filling.add(row);
    fillingBytes += size;
    bytes += size;
    count++;
  }

  long count() {
    return count;
  }

  long bytes() {
    return bytes;
  }

  /** Visits at least one leaf, which may be empty. */
  void forEach(Visitor visitor) throws InterruptedException {
    for (Leaf leaf : inMemory) {
      visitor.visit(leaf, false);
    }
    if (file != null) {
      try {
        InputStream in = new BufferedInputStream(Channels.newInputStream(file.position(0)));
        for (int i = 0; i < onFile; i++) {
          visitor.visit((Leaf) new ObjectInputStream(in).readObject(), false);
        }
      } catch (IOException | ClassNotFoundException e) {
        throw new ConnectException("Cannot read rows back from a temporary file", e);
      }
    }
    visitor.visit(new Leaf(filling, fillingBytes), true);
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new ConnectException("Cannot delete a temporary file", e);
    }
  }

  private void shelve(Leaf leaf) {
    if (bytes <= MEMORY_BYTES) {
      inMemory.add(leaf);
      return;
    }
    try {
      if (file == null) {
        file = Scratch.open();
      }
      ObjectOutputStream out =
          new ObjectOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
      out.writeObject(leaf);
      out.flush();
      onFile++;
    } catch (IOException e) {
      throw new ConnectException("Cannot keep rows in the worker's temporary folder", e);
    }
  }
}
