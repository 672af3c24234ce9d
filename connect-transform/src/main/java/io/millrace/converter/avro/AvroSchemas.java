package io.millrace.converter.avro;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.value.FieldException;
import io.millrace.converter.data.Kind;
import io.millrace.converter.data.Nesting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.AvroTypeException;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Derives the Avro schema for a Connect schema. */
final class AvroSchemas {
  private static final Schema NULL = Schema.create(Schema.Type.NULL);

  private final Dialect dialect;
  private final TypeNames names;

  private AvroSchemas(Dialect dialect) {
    this.dialect = dialect;
    names = new TypeNames(dialect.naming());
  }

  static Schema of(org.apache.kafka.connect.data.Schema connect, Dialect dialect) {
    try {
      return new AvroSchemas(dialect).type(connect, new Place("", 0));
    } catch (AvroRuntimeException | IllegalArgumentException e) {
      throw new DataException("The schema has no form in Avro: " + e.getMessage(), e);
    }
  }

  /** Whether a map's keys are what an Avro map has: text, and never null. */
  static boolean hasAvroKeys(org.apache.kafka.connect.data.Schema map) {
    return Kind.of(map.keySchema()) == Kind.STRING && !map.keySchema().isOptional();
  }

  private Schema type(org.apache.kafka.connect.data.Schema connect, Place place) {
    Schema type = required(connect, place, dialect.enhanced());
    if (!connect.isOptional()) {
      return type;
    }
    List<Schema> branches = new ArrayList<>(type.isUnion() ? type.getTypes() : List.of(type));
    // Most readers take a union's default to be of its first branch.
    branches.add(hasOwnDefault(connect) ? branches.size() : 0, NULL);
    return Schema.createUnion(branches);
  }

  private Schema required(
      org.apache.kafka.connect.data.Schema connect, Place place, boolean enums) {
    Schema known = names.find(connect);
    if (known != null) {
      return known;
    }
    Schema union = Conventions.UNION.equals(connect.name()) ? union(connect, place) : null;
    if (union != null) {
      return union;
    }
    Schema avro =
        switch (Kind.of(connect)) {
          case STRUCT -> record(connect, place);
          case ARRAY -> Schema.createArray(type(connect.valueSchema(), place.in("item")));
          case MAP -> map(connect, place);
          default -> AvroScalars.of(connect, enums, name -> names.claim(name, place.path()));
        };
    describe(avro, connect);
    if (ConnectScalars.isNamed(avro) || Conventions.isEntryArray(avro)) {
      names.define(connect, avro);
    }
    return avro;
  }

  /** The union that a struct was read from, or null if its fields no longer spell one. */
  private @Nullable Schema union(org.apache.kafka.connect.data.Schema struct, Place place) {
    List<Schema> branches = new ArrayList<>();
    for (Field member : struct.fields()) {
      Schema branch =
          required(member.schema(), place.in(dialect.naming().legal(member.name())), true);
      if (!member.name().equals(branch.getName()) && !member.name().equals(branch.getFullName())) {
        return null;
      }
      branches.add(branch);
    }
    return branches.size() > 1 ? Schema.createUnion(branches) : null;
  }

  private Schema map(org.apache.kafka.connect.data.Schema map, Place place) {
    if (hasAvroKeys(map)) {
      return Schema.createMap(type(map.valueSchema(), place.in("value")));
    }
    String name = names.claim(requireNonNullElse(map.name(), Conventions.MAP_ENTRY), place.path());
    Schema entry = Schema.createRecord(name, null, null, false);
    if (!name.equals(Conventions.MAP_ENTRY)) {
      entry.addProp(Conventions.INTERNAL_TYPE, "MapEntry");
    }
    entry.setFields(
        List.of(field("key", map.keySchema(), place), field("value", map.valueSchema(), place)));
    return Schema.createArray(entry);
  }

  private Schema record(org.apache.kafka.connect.data.Schema struct, Place place) {
    String name = names.claim(struct.name(), place.path());
    Map<String, Schema.Field> fields = new LinkedHashMap<>();
    for (Field member : struct.fields()) {
      try {
        Schema.Field field = field(member.name(), member.schema(), place);
        Schema.Field rival = fields.put(field.name(), field);
        if (rival != null) {
          throw new DataException(
              "it and '"
                  + Conventions.connectName(rival)
                  + "' would both be '"
                  + field.name()
                  + "' in Avro; rename one with MapFields");
        }
      } catch (RuntimeException e) {
        throw FieldException.in(member.name(), e);
      }
    }
    return Schema.createRecord(name, null, null, false, List.copyOf(fields.values()));
  }

  private Schema.Field field(
      String name, org.apache.kafka.connect.data.Schema connect, Place parent) {
    String legal = dialect.naming().legal(name);
    Schema type = type(connect, parent.in(legal));
    // A type that is used twice holds the doc of its first use.
    boolean typeHasDoc =
        Objects.equals(connect.doc(), Conventions.withoutNull(type).getProp(Conventions.DOC));
    String doc = dialect.metaData() && !typeHasDoc ? connect.doc() : null;
    Schema.Field field;
    try {
      field = new Schema.Field(legal, type, doc, fieldDefault(connect));
    } catch (AvroTypeException unspellable) {
      // Such as NaN. Records do not need the default: every field is written.
      field = new Schema.Field(legal, type, doc);
    }
    if (!legal.equals(name)) {
      field.addProp(Conventions.ORIGINAL_FIELD_NAME, name);
    }
    return field;
  }

  private @Nullable Object fieldDefault(org.apache.kafka.connect.data.Schema connect) {
    if (hasOwnDefault(connect)) {
      return AvroDefaults.json(connect, connect.defaultValue(), dialect.naming());
    }
    return connect.isOptional() ? JsonProperties.NULL_VALUE : null;
  }

  private static boolean hasOwnDefault(org.apache.kafka.connect.data.Schema connect) {
    return connect.defaultValue() != null
        && !(connect.isOptional() && Kind.of(connect) == Kind.STRUCT);
  }

  /** The order of the properties is Confluent's, since a registry knows a schema by its text. */
  private void describe(Schema avro, org.apache.kafka.connect.data.Schema connect) {
    Map<String, @Nullable Object> properties = new LinkedHashMap<>();
    if (dialect.metaData()) {
      Map<String, String> parameters =
          new LinkedHashMap<>(requireNonNullElse(connect.parameters(), Map.of()));
      parameters.keySet().removeAll(Set.of(Conventions.FIXED_NAME, Conventions.OTHER_LOGICAL_TYPE));
      properties.put(Conventions.DOC, connect.doc());
      properties.put(Conventions.VERSION, connect.version());
      properties.put(Conventions.PARAMETERS, parameters.isEmpty() ? null : parameters);
      if (connect.defaultValue() != null && !ConnectScalars.isNamed(avro)) {
        properties.put(
            Conventions.DEFAULT,
            AvroDefaults.json(connect, connect.defaultValue(), dialect.naming()));
      }
      properties.put(Conventions.NAME, connect.name());
    }
    Kind kind = Kind.of(connect);
    properties.put(
        Conventions.SMALL_INT, kind == Kind.INT8 || kind == Kind.INT16 ? kind.label() : null);
    properties.put(Conventions.LOGICAL_TYPE, AvroScalars.logicalType(connect));
    properties.values().removeIf(Objects::isNull);
    properties.forEach(avro::addProp);
  }

  /** Where in the whole schema a type is; the path is legal as the end of a name. */
  private record Place(String path, int depth) {
    Place in(String step) {
      return new Place(path + "_" + step, Nesting.deeper(depth));
    }
  }
}
