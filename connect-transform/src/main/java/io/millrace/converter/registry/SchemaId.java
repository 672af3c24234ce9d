package io.millrace.converter.registry;

import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A schema's number, its GUID, or both. Registries give GUIDs from Confluent 8.0 on. */
public record SchemaId(@Nullable Integer number, @Nullable UUID guid) {
  public static SchemaId of(int number) {
    return new SchemaId(number, null);
  }

  static SchemaId from(Map<?, ?> reply) {
    long number = StoredSchema.field(reply, "id", Long.class);
    if (number != (int) number) {
      throw new IllegalArgumentException(
          "the id " + number + " does not fit a record's four bytes");
    }
    return of((int) number).completedBy(reply);
  }

  SchemaId completedBy(Map<?, ?> reply) {
    return reply.get("guid") instanceof String text
        ? new SchemaId(number, UUID.fromString(text))
        : this;
  }

  @Override
  public String toString() {
    return String.valueOf(number != null ? number : guid);
  }
}
