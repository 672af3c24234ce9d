package io.millrace.common.schema;

import io.millrace.common.value.Members;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** What is known about the values at one place in a record. Immutable. */
public sealed interface Shape
    permits Shape.Fixed, Shape.Unknown, Shape.Scalar, Shape.Items, ObjectShape {
  static Shape unknown() {
    return new Unknown(null);
  }

  /** A shape that has this struct's fields from the start, and can still widen. */
  static Shape startingFrom(Schema declared) {
    if (declared.type() != Schema.Type.STRUCT) {
      return new Unknown(declared);
    }
    Map<String, Shape> members = new LinkedHashMap<>();
    declared.fields().forEach(field -> members.put(field.name(), startingFrom(field.schema())));
    return new ObjectShape(members, declared);
  }

  /** A shape that holds this value too; the same instance where it already does. */
  Shape widen(Object value);

  /** Null where the place is to be left out. */
  @Nullable Schema schema(Naming naming);

  /** Whether a value could still change this shape. */
  default boolean isOpen() {
    return true;
  }

  /** The number of fields at any depth. */
  default int fieldCount() {
    return 0;
  }

  /** Values that are known to fit a schema, and need no look. */
  record Fixed(Schema schema) implements Shape {
    @Override
    public Shape widen(Object value) {
      return this;
    }

    @Override
    public Schema schema(Naming naming) {
      return schema;
    }

    @Override
    public boolean isOpen() {
      return false;
    }
  }

  /** Nothing but null so far. The first value takes the {@code hint} if it suits that value. */
  record Unknown(@Nullable Schema hint) implements Shape {
    @Override
    public Shape widen(Object value) {
      if (hint != null
          && hint.type() == Schema.Type.MAP
          && value instanceof Map
          && hint.keySchema().type() == Schema.Type.STRING) {
        return new Items(new Unknown(hint.valueSchema()), true).widen(value);
      }
      if (Members.isObject(value)) {
        return new ObjectShape(Map.of(), hint).widen(value);
      }
      if (value instanceof List) {
        Schema item = hint != null && hint.type() == Schema.Type.ARRAY ? hint.valueSchema() : hint;
        return new Items(new Unknown(item), false).widen(value);
      }
      return hint != null && suits(hint, value)
          ? new Scalar(Schemas.copy(hint, true), true).widen(value)
          : new Scalar(Scalars.of(value), false);
    }

    @Override
    public @Nullable Schema schema(Naming naming) {
      if (hint != null) {
        return Schemas.copy(hint, true);
      }
      return naming.omitsUnknown() ? null : Schema.OPTIONAL_STRING_SCHEMA;
    }

    private static boolean suits(Schema hint, Object value) {
      if (hint.type() == Schema.Type.STRING) {
        return value instanceof String text
            && (!Objects.equals(hint.name(), Schemas.TIMESTAMP.name())
                || Scalars.instant(text) != null);
      }
      return (value instanceof Number && Scalars.isNumeric(hint))
          || Scalars.convert(hint, value) != null;
    }
  }

  /** Single values. Only under a {@code declared} schema does text stand for a date or bytes. */
  record Scalar(Schema schema, boolean declared) implements Shape {
    private static final Shape TEXT = new Scalar(Schema.OPTIONAL_STRING_SCHEMA, false);

    @Override
    public Shape widen(Object value) {
      if (value instanceof String && !declared) {
        return schema.type() == Schema.Type.STRING ? this : TEXT;
      }
      return Scalars.convert(schema, value) != null
          ? this
          : new Scalar(Scalars.wider(schema, value), false);
    }

    @Override
    public Schema schema(Naming naming) {
      return schema;
    }
  }

  /** Lists, or where {@code keyed} maps with any text as key, whose items share one shape. */
  record Items(Shape item, boolean keyed) implements Shape {
    @Override
    @SuppressWarnings("ReferenceEquality") // The same instance means that nothing changed.
    public Shape widen(Object value) {
      Object contents = keyed && value instanceof Map<?, ?> entries ? entries.values() : value;
      if (!(contents instanceof Collection<?> values) || keyed != (value instanceof Map)) {
        return Scalar.TEXT;
      }
      Shape wider = item;
      for (Object next : values) {
        wider = next == null ? wider : wider.widen(next);
      }
      return wider == item ? this : new Items(wider, keyed);
    }

    @Override
    public @Nullable Schema schema(Naming naming) {
      Schema schema = item.schema(naming);
      if (schema == null) {
        return null;
      }
      return keyed
          ? SchemaBuilder.map(Schema.STRING_SCHEMA, schema).optional().build()
          : Schemas.list(schema);
    }

    @Override
    public boolean isOpen() {
      return item.isOpen();
    }

    @Override
    public int fieldCount() {
      return item.fieldCount();
    }
  }
}
