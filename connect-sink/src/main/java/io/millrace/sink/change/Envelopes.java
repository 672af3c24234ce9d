package io.millrace.sink.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.value.JsonWriter;
import io.millrace.common.value.Members;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Debezium's change events, with a schema or without. */
final class Envelopes {
  private static final Set<String> OPERATIONS = Set.of("c", "r", "u", "d", "t", "m");
  // What Debezium sends for a large value that an update left alone, and the log therefore lacks.
  private static final String UNAVAILABLE = "__debezium_unavailable_value";
  private static final byte[] UNAVAILABLE_BYTES = UNAVAILABLE.getBytes(UTF_8);
  private static final Set<Object> UNAVAILABLE_FORMS =
      Set.of(
          UNAVAILABLE,
          Base64.getEncoder().encodeToString(UNAVAILABLE_BYTES),
          ByteBuffer.wrap(UNAVAILABLE_BYTES),
          List.of(UNAVAILABLE),
          List.of(UUID.nameUUIDFromBytes(UNAVAILABLE_BYTES).toString()),
          UNAVAILABLE.chars().boxed().toList(),
          UNAVAILABLE.chars().asLongStream().boxed().toList(),
          Map.of(UNAVAILABLE, UNAVAILABLE),
          JsonWriter.text(Map.of(UNAVAILABLE, UNAVAILABLE)));

  private Envelopes() {}

  static boolean isEnvelope(Object value) {
    return Members.get(value, "op") instanceof String operation
        && OPERATIONS.contains(operation)
        && Members.isObject(Members.get(value, "source"))
        && (Members.get(value, "after") != Members.ABSENT
            || Members.get(value, "before") != Members.ABSENT
            || Members.get(Members.get(value, "source"), "connector") != Members.ABSENT);
  }

  static @Nullable Change open(SinkRecord record) {
    Object operation = Members.get(record.value(), "op");
    if ("m".equals(operation)) {
      return null;
    }
    if ("t".equals(operation)) {
      throw new IllegalArgumentException(
          "it says that the source table was truncated, which this sink does not do to its target");
    }
    boolean isDelete = "d".equals(operation);
    String side = isDelete ? "before" : "after";
    Schema schema = Change.schemaIn(record.valueSchema(), side);
    Object row = Members.get(record.value(), side);
    if (!isDelete && !Members.isObject(row)) {
      throw new IllegalArgumentException("it is a change event whose 'after' is not an object");
    }
    Map<String, ?> fields =
        Members.copy(Members.isObject(row) ? LogicalValues.plain(schema, row) : null);
    if ("u".equals(operation)) {
      fields.values().removeIf(Envelopes::isUnavailable);
    }
    return new Change(record, isDelete, schema, fields);
  }

  private static boolean isUnavailable(@Nullable Object value) {
    return value != null
        && UNAVAILABLE_FORMS.contains(value instanceof byte[] raw ? ByteBuffer.wrap(raw) : value);
  }
}
