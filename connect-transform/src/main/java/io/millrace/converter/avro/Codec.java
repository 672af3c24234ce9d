package io.millrace.converter.avro;

import java.io.IOException;
import org.apache.avro.io.Encoder;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the values of one Avro type. Writing goes by the value alone, so the type may be
 * one that somebody else registered.
 */
interface Codec {
  /** With no Connect schema, the value is read as schemaless. */
  @Nullable Object read(AvroInput in, @Nullable Schema connect) throws IOException;

  void write(Encoder out, @Nullable Object value, int depth) throws IOException;

  Fit fit(Object value);

  /** How well a value suits a type; it picks the branch of a union. */
  enum Fit {
    NONE,
    CONVERTIBLE,
    EXACT
  }
}
