package io.millrace.converter.registry;

import io.millrace.converter.registry.RegistryHttp.Call;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.jspecify.annotations.Nullable;

/**
 * The calls that a converter makes. Each throws {@link DataException} for the registry's refusal,
 * and Connect's {@code RetriableException} while it cannot get an answer. Thread-safe.
 */
public final class Registry implements AutoCloseable {
  static final String GUIDS = "guids";

  private final RegistryHttp http;

  /**
   * Takes the settings of {@link RegistrySettings}, and connects only when it is asked something.
   */
  public Registry(AbstractConfig config) {
    http = new RegistryHttp(config);
  }

  public SchemaId register(String subject, String schema, boolean normalize) {
    return post(
        "register the schema under subject '" + subject + "'",
        List.of("subjects", subject, "versions"),
        schema,
        normalize);
  }

  public SchemaId lookUp(String subject, String schema, boolean normalize) {
    return post(
        "find the record's schema under subject '" + subject + "'",
        List.of("subjects", subject),
        schema,
        normalize);
  }

  public StoredSchema latest(String subject) {
    return version(subject, "latest", Map.of());
  }

  public StoredSchema referenced(StoredSchema.Reference reference) {
    // A schema stays readable through its references after they are deleted.
    return version(
        reference.subject(), String.valueOf(reference.version()), Map.of("deleted", "true"));
  }

  /** The subject, where one is known, tells the registry in which context to look. */
  public StoredSchema byId(SchemaId id, @Nullable String subject) {
    Call call =
        new Call(
            "fetch schema " + id,
            List.of("schemas", id.number() != null ? "ids" : GUIDS, id.toString()),
            subject == null || id.number() == null ? Map.of() : Map.of("subject", subject),
            Map.of());
    return http.send(call, reply -> StoredSchema.from(reply, id.completedBy(reply)));
  }

  @Override
  public void close() {
    http.close();
  }

  private SchemaId post(String purpose, List<String> path, String schema, boolean normalize) {
    Map<String, String> query = Map.of("normalize", String.valueOf(normalize));
    return http.send(new Call(purpose, path, query, Map.of("schema", schema)), SchemaId::from);
  }

  private StoredSchema version(String subject, String version, Map<String, String> query) {
    Call call =
        new Call(
            "fetch version " + version + " of subject '" + subject + "'",
            List.of("subjects", subject, "versions", version),
            query,
            Map.of());
    return http.send(call, reply -> StoredSchema.from(reply, SchemaId.from(reply)));
  }
}
