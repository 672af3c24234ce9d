package io.millrace.common.sql.type;

import io.millrace.common.schema.StructFiller;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Makes the key and the value of a row's record: structs with an optional field for each column. A
 * value that its column's schema cannot hold changes that field's schema. For one thread.
 */
public final class RowShape {
  private static final int KEPT_SCHEMAS = 64;

  private final Part value;
  private final Part key;

  /** A row's cells have the order of {@code columns}; the other two lists hold places in it. */
  public RowShape(List<ResultColumn> columns, List<Integer> fields, List<Integer> keyFields) {
    value = new Part("io.millrace.database.Row", columns, fields);
    key = new Part("io.millrace.database.Key", columns, keyFields);
  }

  /** Null for a table without a key. */
  public SchemaAndValue key(@Nullable Object[] cells) {
    return key.places.length == 0 ? SchemaAndValue.NULL : key.of(cells);
  }

  public SchemaAndValue value(@Nullable Object[] cells) {
    return value.of(cells);
  }

  private static final class Part {
    private final String name;
    private final int[] places;
    private final List<String> names;
    private final Reading[] readings;
    private final Schema[] types;
    private final Map<List<Schema>, Schema> schemas = new HashMap<>();
    private Schema schema;
    private Field[] slots;

    Part(String name, List<ResultColumn> columns, List<Integer> chosen) {
      this.name = name;
      places = chosen.stream().mapToInt(place -> place).toArray();
      names = chosen.stream().map(place -> columns.get(place).name()).toList();
      readings = chosen.stream().map(place -> columns.get(place).reading()).toArray(Reading[]::new);
      types = Stream.of(readings).map(Reading::schema).toArray(Schema[]::new);
      schema = schemaOfTypes();
      slots = StructFiller.slots(schema.fields());
    }

    @SuppressWarnings("ReferenceEquality") // A reading always gives the same object.
    SchemaAndValue of(@Nullable Object[] cells) {
      @Nullable Object[] values = new Object[places.length];
      for (int i = 0; i < places.length; i++) {
        Object cell = cells[places[i]];
        if (cell == null) {
          continue;
        }
        Schema type = readings[i].schema();
        values[i] = readings[i].value(cell);
        if (values[i] instanceof SchemaAndValue other) {
          type = other.schema();
          values[i] = other.value();
        }
        if (type != types[i]) {
          types[i] = type;
          schema = schemaOfTypes();
          slots = StructFiller.slots(schema.fields());
        }
      }
      Struct struct = new Struct(schema);

      for (int i = 0; i < values.length; i++) {
        if (values[i] != null) {
          struct.put(slots[i], values[i]);
        }
      }
      return new SchemaAndValue(schema, struct);
    }

    private Schema schemaOfTypes() {
      if (schemas.size() == KEPT_SCHEMAS) {
        schemas.clear();
      }
      return schemas.computeIfAbsent(
          List.of(types),
          unused -> {
            // Optional, so that a converter takes a tombstone under it.
            SchemaBuilder struct = SchemaBuilder.struct().name(name).optional();
            for (int i = 0; i < types.length; i++) {
              struct.field(names.get(i), types[i]);
            }
            return struct.build();
          });
    }
  }
}
