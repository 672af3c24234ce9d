package io.millrace.converter.avro;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.schema.StructFiller;
import io.millrace.common.value.FieldException;
import io.millrace.common.value.Values;
import io.millrace.converter.data.Kind;
import io.millrace.converter.data.Nesting;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.io.Encoder;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** A record. It is written from a struct or a map, whose fields are matched by name. */
final class RecordCodec implements Codec {
  private static final Object ABSENT = new Object();

  private final org.apache.avro.Schema avro;
  private final Dialect dialect;
  private final List<Member> members = new ArrayList<>();
  private final Map<String, Integer> positions = new HashMap<>();

  RecordCodec(org.apache.avro.Schema avro, Dialect dialect) {
    this.avro = avro;
    this.dialect = dialect;
  }

  /** Fields come after construction, since one may hold this very record. */
  void add(org.apache.avro.Schema.Field field, Codec codec) {
    String name = Conventions.connectName(field);
    positions.put(name, members.size());
    members.add(new Member(name, field, codec, GenericAvro.defaultOf(field)));
  }

  @Override
  public @Nullable Object read(AvroInput in, @Nullable Schema connect) throws IOException {
    in.enter();
    Object record = connect == null ? readSchemaless(in) : readStruct(in, connect);
    in.leave();
    return record;
  }

  @Override
  public void write(Encoder out, @Nullable Object value, int depth) throws IOException {
    @Nullable Object[] values = new Object[members.size()];
    Arrays.fill(values, ABSENT);
    if (value instanceof Struct struct) {
      for (Field field : struct.schema().fields()) {
        boolean mayBeNull = dialect.keepNulls() && field.schema().isOptional();
        place(
            values,
            field.name(),
            mayBeNull ? struct.getWithoutDefault(field.name()) : struct.get(field));
      }
    } else if (value instanceof Map<?, ?> fields) {
      fields.forEach((name, field) -> place(values, String.valueOf(name), field));
    } else {
      throw Kind.STRUCT.mismatch(value);
    }
    int inner = Nesting.deeper(depth);
    for (int i = 0; i < values.length; i++) {
      members.get(i).write(out, values[i], inner);
    }
  }

  @Override
  public Fit fit(Object value) {
    if (value instanceof Struct struct) {
      String name = requireNonNullElse(avro.getProp(Conventions.NAME), avro.getFullName());
      return name.equals(struct.schema().name()) ? Fit.EXACT : fit(Values.fields(struct));
    }
    boolean known =
        value instanceof Map<?, ?> fields
            && fields.keySet().stream().allMatch(name -> position(String.valueOf(name)) != null);
    return known ? Fit.CONVERTIBLE : Fit.NONE;
  }

  private Struct readStruct(AvroInput in, Schema connect) throws IOException {
    Struct struct = new Struct(connect);
    for (Field field : connect.fields()) {
      in.filler()
          .put(
              struct,
              StructFiller.slot(field),
              members.get(field.index()).read(in, field.schema()));
    }
    return struct;
  }

  private @Nullable Object readSchemaless(AvroInput in) throws IOException {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (Member member : members) {
      fields.put(member.name(), member.read(in, null));
    }
    // Confluent's converter wraps each schemaless value in this record, with a field for each type.
    if (avro.getFullName().equals(Conventions.ANYTHING)) {
      return fields.values().stream().filter(Objects::nonNull).findFirst().orElse(null);
    }
    return fields;
  }

  private void place(@Nullable Object[] values, String name, @Nullable Object value) {
    Integer position = position(name);
    if (position == null) {
      if (value != null && dialect.strict()) {
        throw FieldException.in(name, new DataException("the registered schema has no such field"));
      }
    } else if (values[position] == ABSENT) {
      values[position] = value;
    } else {
      throw FieldException.in(name, new DataException("another field has the same name in Avro"));
    }
  }

  private @Nullable Integer position(String name) {
    Integer position = positions.get(name);
    if (position != null) {
      return position;
    }
    org.apache.avro.Schema.Field field = avro.getField(dialect.naming().legal(name));
    return field == null ? null : field.pos();
  }

  private record Member(
      String name,
      org.apache.avro.Schema.Field field,
      Codec codec,
      Optional<byte[]> encodedDefault) {
    @Nullable Object read(AvroInput in, @Nullable Schema connect) throws IOException {
      try {
        return codec.read(in, connect);
      } catch (RuntimeException e) {
        throw FieldException.in(name, e);
      }
    }

    void write(Encoder out, @Nullable Object value, int depth) throws IOException {
      try {
        if (value != ABSENT) {
          codec.write(out, value, depth);
        } else if (encodedDefault.isPresent()) {
          out.writeFixed(encodedDefault.get());
        } else if (field.schema().isNullable()) {
          codec.write(out, null, depth);
        } else {
          throw new DataException("the record lacks it, and the registered schema has no default");
        }
      } catch (RuntimeException e) {
        throw FieldException.in(name, e);
      }
    }
  }
}
