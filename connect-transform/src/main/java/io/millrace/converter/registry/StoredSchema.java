package io.millrace.converter.registry;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A schema as the registry holds it. Rules are checks or encryption that clients are to run. */
public record StoredSchema(
    SchemaId id, String type, String text, List<Reference> references, boolean hasRules) {
  static StoredSchema from(Map<?, ?> reply, SchemaId id) {
    List<?> references = reply.get("references") instanceof List<?> list ? list : List.of();
    boolean hasRules =
        reply.get("ruleSet") instanceof Map<?, ?> rules
            && Stream.of("domainRules", "encodingRules")
                .anyMatch(kind -> rules.get(kind) instanceof List<?> list && !list.isEmpty());
    return new StoredSchema(
        id,
        reply.get("schemaType") instanceof String type ? type : "AVRO",
        field(reply, "schema", String.class),
        references.stream()
            .map(
                item ->
                    new Reference(
                        field(item, "subject", String.class), field(item, "version", Long.class)))
            .toList(),
        hasRules);
  }

  static <T> T field(@Nullable Object reply, String name, Class<T> type) {
    Object value = reply instanceof Map<?, ?> fields ? fields.get(name) : null;
    if (value == null || !type.isInstance(value)) {
      throw new IllegalArgumentException("the reply is not a registry's: it has no '" + name + "'");
    }
    return type.cast(value);
  }

  /** Another schema, which defines a type that this one names. */
  public record Reference(String subject, long version) {}
}
