package io.millrace.common.sql.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.sql.Row;
import io.millrace.common.sql.Run;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.ByteConverter;

/** Streams rows through {@code COPY}: in binary, unless a value is one that only text can spell. */
final class PostgresCopy {
  private static final Set<String> TEXT_TYPES =
      Set.of("text", "character varying", "bpchar", "json", "jsonb");
  // The signature, no flags and no extension.
  private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);
  private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);
  private static final byte JSONB_VERSION = 1;
  private static final int LONGEST_FIXED_FIELD = 20;

  private final ByteBuffer buffer = ByteBuffer.allocate(64 << 10);
  private final CopyIn stream;
  private final int[] columns;
  private final boolean[] jsonb;
  private final boolean numbered;

  private PostgresCopy(CopyIn stream, Run run, boolean numbered) {
    this.stream = stream;
    this.numbered = numbered;
    this.columns = run.columns().stream().mapToInt(Integer::intValue).toArray();
    this.jsonb = new boolean[columns.length];
    for (int i = 0; i < columns.length; i++) {
      jsonb[i] = run.to().column(columns[i]).type().name().equals("jsonb");
    }
  }

  /** With {@code numbered}, the target has one more column, for each row's place in the run. */
  static void send(Connection connection, String target, Run run, boolean numbered)
      throws SQLException {
    boolean binary = run.columns().stream().allMatch(index -> isBinary(run, index));
    CopyIn stream =
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn("COPY " + target + " FROM STDIN" + (binary ? " (FORMAT binary)" : ""));
    PostgresCopy copy = new PostgresCopy(stream, run, numbered);
    if (binary) {
      copy.sendBinary(run.rows());
    } else {
      copy.sendText(run.rows());
    }
    copy.flush();
    stream.endCopy();
  }

  // For any other type, a mapping gives a String only if it has no binary form.
  private static boolean isBinary(Run run, int index) {
    return TEXT_TYPES.contains(run.to().column(index).type().name())
        || run.rows().stream().noneMatch(row -> row.get(index) instanceof String);
  }

  private void sendBinary(List<Row> rows) throws SQLException {
    put(HEADER);
    int number = 0;
    for (Row row : rows) {
      room().putShort((short) (columns.length + (numbered ? 1 : 0)));
      for (int i = 0; i < columns.length; i++) {
        putField(row.get(columns[i]), jsonb[i]);
      }
      if (numbered) {
        room().putInt(Integer.BYTES).putInt(number++);
      }
    }
    room().putShort((short) -1);
  }

  private void putField(@Nullable Object value, boolean isJsonb) throws SQLException {
    ByteBuffer out = room();
    if (value == null) {
      out.putInt(-1);
    } else if (value instanceof String text) {
      byte[] bytes = text.getBytes(UTF_8);
      out.putInt(bytes.length + (isJsonb ? 1 : 0));
      if (isJsonb) {
        out.put(JSONB_VERSION);
      }
      put(bytes);
    } else if (value instanceof Long number) {
      out.putInt(Long.BYTES).putLong(number);
    } else if (value instanceof Integer number) {
      out.putInt(Integer.BYTES).putInt(number);
    } else if (value instanceof Boolean flag) {
      out.putInt(1).put((byte) (flag ? 1 : 0));
    } else if (value instanceof Double number) {
      out.putInt(Double.BYTES).putDouble(number);
    } else if (value instanceof Short number) {
      out.putInt(Short.BYTES).putShort(number);
    } else if (value instanceof Float number) {
      out.putInt(Float.BYTES).putFloat(number);
    } else if (value instanceof UUID id) {
      out.putInt(2 * Long.BYTES)
          .putLong(id.getMostSignificantBits())
          .putLong(id.getLeastSignificantBits());
    } else if (value instanceof LocalDate date) {
      out.putInt(Integer.BYTES).putInt((int) ChronoUnit.DAYS.between(EPOCH.toLocalDate(), date));
    } else if (value instanceof LocalTime time) {
      out.putInt(Long.BYTES).putLong(time.toNanoOfDay() / 1000);
    } else if (value instanceof TemporalAccessor moment) {
      out.putInt(Long.BYTES).putLong(ChronoUnit.MICROS.between(EPOCH, LocalDateTime.from(moment)));
    } else {
      byte[] bytes =
          value instanceof BigDecimal number ? ByteConverter.numeric(number) : (byte[]) value;
      out.putInt(bytes.length);
      put(bytes);
    }
  }

  private void sendText(List<Row> rows) throws SQLException {
    int number = 0;
    for (Row row : rows) {
      StringJoiner line = new StringJoiner("\t", "", "\n");
      for (int column : columns) {
        Object value = row.get(column);
        line.add(value == null ? "\\N" : escape(PostgresTypes.literal(value)));
      }
      if (numbered) {
        line.add(Integer.toString(number++));
      }
      put(line.toString().getBytes(UTF_8));
    }
  }

  private static String escape(String text) {
    return text.replace("\\", "\\\\")
        .replace("\t", "\\t")
        .replace("\n", "\\n")
        .replace("\r", "\\r");
  }

  private ByteBuffer room() throws SQLException {
    if (buffer.remaining() < LONGEST_FIXED_FIELD) {
      flush();
    }
    return buffer;
  }

  private void put(byte[] bytes) throws SQLException {
    if (bytes.length > buffer.remaining()) {
      flush();
    }
    if (bytes.length > buffer.remaining()) {
      stream.writeToCopy(bytes, 0, bytes.length);
    } else {
      buffer.put(bytes);
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // The buffer was allocated here.
  private void flush() throws SQLException {
    stream.writeToCopy(buffer.array(), 0, buffer.position());
    buffer.clear();
  }
}
