package io.millrace.common.schema;

import org.jspecify.annotations.Nullable;

/**
 * How a shape is written as a schema.
 *
 * @param name of the struct at this place; those below it add their field's name, because Avro
 *     allows one definition for each name
 * @param omitsUnknown whether a field that has held only nulls is left out, or given as a string
 */
public record Naming(@Nullable String name, boolean omitsUnknown) {
  Naming below(String field) {
    return name == null ? this : new Naming(name + "." + field, omitsUnknown);
  }
}
