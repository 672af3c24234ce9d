package io.millrace.converter.avro;

import io.millrace.converter.registry.Registry;
import io.millrace.converter.registry.SchemaId;
import io.millrace.converter.registry.StoredSchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.kafka.connect.errors.DataException;

/**
 * A schema of the registry's, parsed with all that it refers to; its size is that of their text.
 */
record ParsedSchema(SchemaId id, Schema avro, int size) {
  private static final int MAX_REFERENCES = 200;

  static ParsedSchema of(StoredSchema stored, Registry registry) {
    List<StoredSchema> references = new ArrayList<>();
    fetchReferences(stored, registry, new HashSet<>(), references);
    // The registry has accepted the schema, perhaps by laxer rules than this parser's.
    Schema.Parser parser =
        new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
    int size = stored.text().length();
    for (StoredSchema reference : references) {
      parse(parser, reference);
      size += reference.text().length();
    }
    return new ParsedSchema(stored.id(), parse(parser, stored), size);
  }

  /** Whether the payload is the bytes themselves: at the top, they go without Avro's length. */
  boolean isRaw() {
    return avro.getType() == Schema.Type.BYTES;
  }

  /** Collects them in the order in which they can be parsed: each after those that it needs. */
  private static void fetchReferences(
      StoredSchema schema,
      Registry registry,
      Set<StoredSchema.Reference> seen,
      List<StoredSchema> fetched) {
    for (StoredSchema.Reference reference : schema.references()) {
      if (seen.add(reference)) {
        if (seen.size() > MAX_REFERENCES) {
          throw new DataException(
              "A schema is past the limit of " + MAX_REFERENCES + " references");
        }
        StoredSchema referenced = registry.referenced(reference);
        fetchReferences(referenced, registry, seen, fetched);
        fetched.add(referenced);
      }
    }
  }

  private static Schema parse(Schema.Parser parser, StoredSchema stored) {
    if (!stored.type().equals("AVRO")) {
      throw new DataException("Schema " + stored.id() + " is " + stored.type() + ", not Avro");
    }
    try {
      return parser.parse(stored.text());
    } catch (RuntimeException e) {
      throw new DataException("Schema " + stored.id() + " is not valid Avro: " + e.getMessage(), e);
    }
  }
}
