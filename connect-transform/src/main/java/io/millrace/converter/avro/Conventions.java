package io.millrace.converter.avro;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.apache.avro.Schema;

/** The names by which Avro and Connect schemas carry what only the other can express. */
final class Conventions {
  // Types, as Confluent's converter names them.
  static final String NAMESPACE = "io.confluent.connect.avro.";
  static final String UNNAMED = NAMESPACE + "ConnectDefault";
  static final String MAP_ENTRY = NAMESPACE + "MapEntry";
  static final String UNION = NAMESPACE + "Union";
  static final String ANYTHING = NAMESPACE + "Anything";

  // Properties of an Avro schema.
  static final String NAME = "connect.name";
  static final String DOC = "connect.doc";
  static final String VERSION = "connect.version";
  static final String DEFAULT = "connect.default";
  static final String PARAMETERS = "connect.parameters";
  static final String SMALL_INT = "connect.type";
  static final String INTERNAL_TYPE = "connect.internal.type";
  static final String LOGICAL_TYPE = "logicalType";
  static final String ORIGINAL_FIELD_NAME = "millrace.name";

  // Parameters of a Connect schema.
  static final String ENUM = NAMESPACE + "Enum";
  static final String PRECISION = "connect.decimal.precision";
  static final String FIXED_SIZE = "connect.fixed.size";
  static final String FIXED_NAME = "millrace.fixed.name";
  static final String OTHER_LOGICAL_TYPE = "millrace.logical.type";

  static final int DEFAULT_PRECISION = 64;

  private Conventions() {}

  static String connectName(Schema.Field field) {
    return requireNonNullElse(field.getProp(ORIGINAL_FIELD_NAME), field.name());
  }

  /** Whether this is a map whose keys are not text, written as an array of entries. */
  static boolean isEntryArray(Schema avro) {
    if (avro.getType() != Schema.Type.ARRAY) {
      return false;
    }
    Schema entry = avro.getElementType();
    return entry.getType() == Schema.Type.RECORD
        && (entry.getFullName().equals(MAP_ENTRY)
            || "MapEntry".equals(entry.getProp(INTERNAL_TYPE)))
        && entry.getFields().stream()
            .map(Schema.Field::name)
            .toList()
            .equals(List.of("key", "value"));
  }

  /** The branches of a union other than null. */
  static List<Schema> members(Schema union) {
    return union.getTypes().stream().filter(type -> type.getType() != Schema.Type.NULL).toList();
  }

  /** The type that a union merely makes optional; any other schema as it is. */
  static Schema withoutNull(Schema avro) {
    return avro.isUnion() && members(avro).size() == 1 ? members(avro).get(0) : avro;
  }
}
