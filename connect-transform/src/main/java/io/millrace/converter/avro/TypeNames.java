package io.millrace.converter.avro;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The named types of one Avro schema. A name stands for one type there, while Connect lets structs
 * with different fields share a name, or have none.
 */
final class TypeNames {
  private final Naming naming;
  private final Set<String> taken =
      new HashSet<>(Set.of("null", "boolean", "int", "long", "float", "double", "bytes", "string"));
  private final Map<String, List<Defined>> definedByName = new HashMap<>();
  private int unnamed;

  TypeNames(Naming naming) {
    this.naming = naming;
  }

  /**
   * The type already made for the same name and shape, whatever the doc and default of that use.
   */
  org.apache.avro.@Nullable Schema find(Schema schema) {
    return definedByName.getOrDefault(schema.name(), List.of()).stream()
        .filter(defined -> shape(defined.connect()).equals(shape(schema)))
        .map(Defined::avro)
        .findFirst()
        .orElse(null);
  }

  void define(Schema schema, org.apache.avro.Schema avro) {
    if (schema.name() != null) {
      definedByName
          .computeIfAbsent(schema.name(), name -> new ArrayList<>())
          .add(new Defined(schema, avro));
    }
  }

  /** A free name. A second claim is told apart by its place, which stays as other fields come. */
  String claim(@Nullable String wanted, String path) {
    String name;
    if (wanted == null) {
      name = Conventions.UNNAMED + (++unnamed == 1 ? "" : unnamed);
    } else {
      name = naming.legalFullName(wanted);
    }
    if (taken.contains(name)) {
      name += path;
    }
    while (!taken.add(name)) {
      name += "_";
    }
    return name;
  }

  private static List<@Nullable Object> shape(Schema schema) {
    Object parts =
        switch (schema.type()) {
          case STRUCT -> schema.fields();
          case MAP -> Arrays.asList(schema.keySchema(), schema.valueSchema());
          default -> schema.type();
        };
    return Arrays.asList(parts, schema.version(), schema.parameters());
  }

  private record Defined(Schema connect, org.apache.avro.Schema avro) {}
}
