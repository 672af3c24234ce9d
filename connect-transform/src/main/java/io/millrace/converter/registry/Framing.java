package io.millrace.converter.registry;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * How a record names its schema: byte 0 and a number of four bytes, or byte 1 and a GUID. Either
 * stands before the payload, or in a header.
 */
public final class Framing {
  private static final byte BY_NUMBER = 0;
  private static final byte BY_GUID = 1;
  private static final int GUID_BYTES = 2 * Long.BYTES;

  private final String header;
  private final boolean writeToHeader;

  public Framing(boolean isKey, boolean writeToHeader) {
    header = isKey ? "__key_schema_id" : "__value_schema_id";
    this.writeToHeader = writeToHeader;
  }

  /** Leaves the record's position at its payload. A header wins, as in Confluent's readers. */
  public SchemaId read(@Nullable Headers headers, ByteBuffer record) {
    Header last = headers == null ? null : headers.lastHeader(header);
    ByteBuffer bytes =
        last == null || last.value() == null ? record : ByteBuffer.wrap(last.value());
    int magic = bytes.hasRemaining() ? bytes.get() : -1;
    if (magic == BY_NUMBER && bytes.remaining() >= Integer.BYTES) {
      return SchemaId.of(bytes.getInt());
    }
    if (magic == BY_GUID && bytes.remaining() >= GUID_BYTES) {
      return new SchemaId(null, new UUID(bytes.getLong(), bytes.getLong()));
    }
    throw new DataException(
        "The record does not begin with a magic byte and a schema id,"
            + " so it was not written through a schema registry");
  }

  /** Names the schema in the headers, or returns the bytes that name it before the payload. */
  public byte[] write(@Nullable Headers headers, SchemaId id) {
    if (headers != null) {
      // One that was copied from an earlier record would win over the prefix.
      headers.remove(header);
    }
    if (!writeToHeader) {
      return ByteBuffer.allocate(1 + Integer.BYTES)
          .put(BY_NUMBER)
          .putInt(requireNonNull(id.number()))
          .array();
    }
    UUID guid = id.guid();
    if (headers == null || guid == null) {
      throw new DataException(
          "Cannot name the schema in a header: "
              + (headers == null ? "the caller takes no headers" : "the registry gives no GUIDs"));
    }
    ByteBuffer bytes = ByteBuffer.allocate(1 + GUID_BYTES).put(BY_GUID);
    headers.add(
        header,
        bytes
            .putLong(guid.getMostSignificantBits())
            .putLong(guid.getLeastSignificantBits())
            .array());
    return new byte[0];
  }
}
