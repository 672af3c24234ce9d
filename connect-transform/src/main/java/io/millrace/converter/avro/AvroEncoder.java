package io.millrace.converter.avro;

import io.millrace.converter.registry.Answers;
import io.millrace.converter.registry.Framing;
import io.millrace.converter.registry.Registry;
import io.millrace.converter.registry.SchemaId;
import io.millrace.converter.registry.StoredSchema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** From Connect data to a record that names its schema in the registry. Thread-safe. */
public final class AvroEncoder {
  private final AvroSettings settings;
  private final Registry registry;
  private final Dialect dialect;
  private final Subjects subjects;
  private final Framing framing;
  private final Answers<Source, Target> targets;

  public AvroEncoder(AvroSettings settings, Registry registry) {
    this.settings = settings;
    this.registry = registry;
    dialect = settings.dialect();
    subjects = settings.subjects();
    framing = settings.framing();
    targets = settings.cache(target -> target.schema().size());
  }

  public byte[] encode(
      String topic, @Nullable Headers headers, @Nullable Schema schema, Object value) {
    Target target =
        targets.get(
            new Source(topic, schema != null ? schema : evidentSchema(value)), this::target);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(512);
    bytes.writeBytes(framing.write(headers, target.schema().id()));
    try {
      if (target.schema().isRaw() && target.codec() instanceof ScalarCodec scalar) {
        bytes.writeBytes(scalar.toBytes(value));
      } else {
        Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
        target.codec().write(out, value, 0);
      }
    } catch (IOException | RuntimeException e) {
      throw new DataException(
          "Cannot write the record in schema " + target.schema().id() + ": " + e.getMessage(), e);
    }
    return bytes.toByteArray();
  }

  private Target target(Source source) {
    ParsedSchema schema =
        settings.useLatest() || settings.fixedId() != null ? chosen(source) : own(source);
    return new Target(schema, new Codecs(dialect).of(schema.avro()));
  }

  private ParsedSchema own(Source source) {
    org.apache.avro.Schema avro = derive(source);
    String subject = subjects.of(source.topic(), () -> avro);
    String text = avro.toString();
    SchemaId id =
        settings.autoRegister()
            ? registry.register(subject, text, settings.normalize())
            : registry.lookUp(subject, text, settings.normalize());
    return new ParsedSchema(id, avro, text.length());
  }

  private ParsedSchema chosen(Source source) {
    SchemaId id = settings.fixedId();
    StoredSchema stored =
        id != null
            ? registry.byId(id, subjects.ofTopic(source.topic()))
            : registry.latest(subjects.of(source.topic(), () -> derive(source)));
    if (stored.hasRules()) {
      // Going on could write in the clear what the schema's owner wants encrypted.
      throw new DataException(
          "Schema " + stored.id() + " has rules, which this converter cannot run");
    }
    return ParsedSchema.of(stored, registry);
  }

  private org.apache.avro.Schema derive(Source source) {
    if (source.schema() == null) {
      throw new DataException(
          "Avro needs a schema, and the record has none. Add the transform InferSchema,"
              + " or register a schema for the topic and set use.latest.version=true");
    }
    return AvroSchemas.of(source.schema(), dialect);
  }

  /** A schemaless key is often a bare text or number. */
  private static @Nullable Schema evidentSchema(Object value) {
    if (value instanceof Struct struct) {
      return struct.schema();
    }
    Schema.Type type = ConnectSchema.schemaType(value.getClass());
    return type != null && type.isPrimitive() ? new ConnectSchema(type) : null;
  }

  private record Source(String topic, @Nullable Schema schema) {}

  private record Target(ParsedSchema schema, Codec codec) {}
}
