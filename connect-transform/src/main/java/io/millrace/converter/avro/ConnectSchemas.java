package io.millrace.converter.avro;

import io.millrace.common.value.FieldException;
import io.millrace.converter.data.Defaults;
import io.millrace.converter.data.Nesting;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.avro.AvroTypeException;
import org.apache.avro.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Derives the Connect schema for an Avro schema. */
final class ConnectSchemas {
  // Connect spells out each use of a type, so a short Avro schema can stand for a vast one.
  private static final int MAX_TYPES = 100_000;

  private final Dialect dialect;
  private final Codecs codecs;
  private int types;

  ConnectSchemas(Dialect dialect, Codecs codecs) {
    this.dialect = dialect;
    this.codecs = codecs;
  }

  /** How many types the schemas derived so far consist of. */
  int size() {
    return types;
  }

  /** Null for a recursive schema, which Connect cannot express: its records are schemaless. */
  org.apache.kafka.connect.data.@Nullable Schema of(Schema avro) {
    return codecs.isRecursive(avro) ? null : type(avro, null, false, 0);
  }

  private org.apache.kafka.connect.data.Schema type(
      Schema declared, Schema.@Nullable Field field, boolean optional, int depth) {
    if (++types > MAX_TYPES) {
      throw new DataException("the schema is past the limit of " + MAX_TYPES + " types");
    }
    Schema avro = Conventions.withoutNull(declared);
    SchemaBuilder builder = builder(avro, depth);
    if (optional || declared.isNullable()) {
      builder.optional();
    }
    Stream.of(field == null ? null : field.doc(), avro.getProp(Conventions.DOC), avro.getDoc())
        .filter(Objects::nonNull)
        .findFirst()
        .ifPresent(builder::doc);
    org.apache.kafka.connect.data.Schema connect = builder.build();
    Schema.Field holder = field != null ? field : holderOfDefault(avro);
    return Defaults.attach(connect, holder == null ? null : defaultOf(holder, connect));
  }

  private SchemaBuilder builder(Schema avro, int depth) {
    return switch (avro.getType()) {
      case UNION -> union(avro, depth);
      case RECORD -> ConnectScalars.describe(struct(avro, depth), avro);
      case MAP ->
          ConnectScalars.describe(
              SchemaBuilder.map(
                  SchemaBuilder.string().build(), inner(avro.getValueType(), null, depth)),
              avro);
      case ARRAY -> ConnectScalars.describe(array(avro, depth), avro);
      default -> ConnectScalars.of(avro);
    };
  }

  private SchemaBuilder array(Schema avro, int depth) {
    if (!Conventions.isEntryArray(avro)) {
      return SchemaBuilder.array(inner(avro.getElementType(), null, depth));
    }
    Schema.Field key = avro.getElementType().getField("key");
    Schema.Field value = avro.getElementType().getField("value");
    return SchemaBuilder.map(inner(key.schema(), key, depth), inner(value.schema(), value, depth));
  }

  private SchemaBuilder struct(Schema record, int depth) {
    SchemaBuilder struct = SchemaBuilder.struct();
    for (Schema.Field field : record.getFields()) {
      String name = Conventions.connectName(field);
      try {
        struct.field(name, inner(field.schema(), field, depth));
      } catch (RuntimeException e) {
        throw FieldException.in(name, e);
      }
    }
    return struct;
  }

  private SchemaBuilder union(Schema union, int depth) {
    List<Schema> members = Conventions.members(union);
    boolean shortNames =
        !dialect.enhanced()
            && members.stream().map(Schema::getName).distinct().count() == members.size();
    SchemaBuilder struct = SchemaBuilder.struct().name(Conventions.UNION);
    for (Schema member : members) {
      struct.field(
          shortNames ? member.getName() : member.getFullName(),
          type(member, null, true, Nesting.deeper(depth)));
    }
    return struct;
  }

  private org.apache.kafka.connect.data.Schema inner(
      Schema avro, Schema.@Nullable Field field, int depth) {
    return type(avro, field, false, Nesting.deeper(depth));
  }

  /** Outside a record a default is a property, and Avro decodes only that of a field. */
  private static Schema.@Nullable Field holderOfDefault(Schema avro) {
    Object json = avro.getObjectProp(Conventions.DEFAULT);
    try {
      return json == null ? null : new Schema.Field("holder", avro, null, json);
    } catch (AvroTypeException notOfThisType) {
      return null;
    }
  }

  private @Nullable Object defaultOf(
      Schema.Field field, org.apache.kafka.connect.data.Schema connect) {
    byte[] encoded = GenericAvro.defaultOf(field).orElse(null);
    try {
      return encoded == null
          ? null
          : codecs.of(field.schema()).read(new AvroInput(encoded, 0), connect);
    } catch (IOException | DataException | FieldException unusable) {
      // Such as "" for a decimal. No record depends on a default, so none should fail for it.
      return null;
    }
  }
}
