package io.millrace.converter.avro;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** The two jobs that are left to Avro's own data model. Both yield Avro's binary form. */
final class GenericAvro {
  // The fast reader would cache a plan for every pair of schemas, outside the converter's limits.
  private static final GenericData DATA = new GenericData().setFastReaderEnabled(false);

  private GenericAvro() {}

  /** A field's default; empty if it has none, or one that is not of its type. */
  static Optional<byte[]> defaultOf(Schema.Field field) {
    try {
      return field.hasDefaultValue()
          ? Optional.of(encode(field.schema(), new GenericData().getDefaultValue(field)))
          : Optional.empty();
    } catch (IOException | RuntimeException invalid) {
      // Registries hold many such schemas, and their records are readable all the same.
      return Optional.empty();
    }
  }

  /** Brings a value from one schema to another, by Avro's rules of schema resolution. */
  static byte[] resolve(byte[] record, int from, Schema written, Schema wanted) throws IOException {
    Object value =
        new GenericDatumReader<>(written, wanted, DATA)
            .read(
                null, DecoderFactory.get().binaryDecoder(record, from, record.length - from, null));
    return encode(wanted, value);
  }

  private static byte[] encode(Schema schema, @Nullable Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new GenericDatumWriter<>(schema, DATA)
        .write(value, EncoderFactory.get().directBinaryEncoder(bytes, null));
    return bytes.toByteArray();
  }
}
