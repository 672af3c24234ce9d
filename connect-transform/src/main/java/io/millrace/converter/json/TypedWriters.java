package io.millrace.converter.json;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.value.FieldException;
import io.millrace.common.value.JsonOutput;
import io.millrace.converter.data.Kind;
import io.millrace.converter.data.Nesting;
import io.millrace.converter.data.Scalars;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Date;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Compiles a schema into a writer, so that no record pays for looking at the schema. */
record TypedWriters(NullPolicy nulls, boolean numericDecimals) {
  ValueWriter of(@Nullable Schema schema, int depth) {
    if (schema == null) {
      return SchemalessWriter.at(depth);
    }
    BiConsumer<JsonOutput, Object> present = present(schema, depth);
    return (out, given) -> {
      Object value = given != null ? given : nulls.forNull(schema);
      if (value == null) {
        out.nothing();
      } else {
        present.accept(out, value);
      }
    };
  }

  private BiConsumer<JsonOutput, Object> present(Schema schema, int depth) {
    Kind kind = Kind.of(schema);
    return switch (kind) {
      case BOOLEAN -> (out, value) -> out.flag(kind.cast(Boolean.class, value));
      case INT8 -> (out, value) -> out.whole(kind.cast(Byte.class, value));
      case INT16 -> (out, value) -> out.whole(kind.cast(Short.class, value));
      case INT32 -> (out, value) -> out.whole(kind.cast(Integer.class, value));
      case INT64 -> (out, value) -> out.whole(kind.cast(Long.class, value));
      case FLOAT32 -> (out, value) -> out.float32(kind.cast(Float.class, value));
      case FLOAT64 -> (out, value) -> out.float64(kind.cast(Double.class, value));
      case STRING ->
          (out, value) ->
              out.text(
                  value instanceof String text
                      ? text
                      : kind.cast(CharSequence.class, value).toString());
      case BYTES -> (out, value) -> out.base64(Scalars.bytes(value));
      case DECIMAL -> (out, value) -> decimal(out, schema, kind.cast(BigDecimal.class, value));
      case DATE, TIME, TIMESTAMP ->
          (out, value) -> out.whole(Scalars.toWhole(kind, kind.cast(Date.class, value)));
      case ARRAY -> {
        ValueWriter items = of(schema.valueSchema(), Nesting.deeper(depth));
        yield (out, value) -> Containers.list(out, kind.cast(Collection.class, value), items);
      }
      case MAP -> map(schema, Nesting.deeper(depth));
      case STRUCT -> struct(schema, Nesting.deeper(depth));
    };
  }

  private void decimal(JsonOutput out, Schema schema, BigDecimal number) {
    if (numericDecimals) {
      out.raw(number.toString());
    } else {
      out.base64(Scalars.rescale(number, Scalars.scale(schema)).unscaledValue().toByteArray());
    }
  }

  private BiConsumer<JsonOutput, Object> map(Schema schema, int depth) {
    ValueWriter keys = of(schema.keySchema(), depth);
    ValueWriter values = of(schema.valueSchema(), depth);
    if (!SchemaJson.hasTextKeys(schema)) {
      return (out, value) -> Containers.pairs(out, Kind.MAP.cast(Map.class, value), keys, values);
    }
    ValueWriter names =
        (out, key) -> {
          Object name = key != null ? key : nulls.forNull(schema.keySchema());
          // A name must be text, so like Kafka's converter this spells a null key out.
          keys.write(out, requireNonNullElse(name, "null"));
        };
    return (out, value) -> Containers.object(out, Kind.MAP.cast(Map.class, value), names, values);
  }

  private BiConsumer<JsonOutput, Object> struct(Schema schema, int depth) {
    Member[] members =
        schema.fields().stream()
            .map(field -> new Member(field, of(field.schema(), depth)))
            .toArray(Member[]::new);
    return (out, value) -> {
      Struct struct = Kind.STRUCT.cast(Struct.class, value);
      if (!struct.schema().equals(schema)) {
        throw new DataException("the struct has another schema than the one given for it");
      }
      out.raw('{');
      for (Member member : members) {
        member.write(out, struct);
      }
      out.raw('}');
    };
  }

  private static final class Member {
    private final Field field;
    private final ValueWriter writer;
    private final boolean hasDefault;
    private final byte[] opening;

    Member(Field field, ValueWriter writer) {
      this.field = field;
      this.writer = writer;
      hasDefault = field.schema().defaultValue() != null;
      JsonOutput out = JsonOutput.escapingPairs();
      if (field.index() > 0) {
        out.raw(',');
      }
      out.text(field.name());
      out.raw(':');
      opening = out.drain();
    }

    void write(JsonOutput out, Struct struct) {
      out.raw(opening);
      try {
        // Only the slower look-up by name tells a null from the default.
        writer.write(out, hasDefault ? struct.getWithoutDefault(field.name()) : struct.get(field));
      } catch (DataException | FieldException e) {
        throw FieldException.in(field.name(), e);
      }
    }
  }
}
