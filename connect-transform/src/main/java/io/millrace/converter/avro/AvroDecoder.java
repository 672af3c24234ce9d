package io.millrace.converter.avro;

import io.millrace.converter.registry.Answers;
import io.millrace.converter.registry.Framing;
import io.millrace.converter.registry.Registry;
import io.millrace.converter.registry.SchemaId;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** From a record that names its schema in the registry to Connect data. Thread-safe. */
public final class AvroDecoder {
  // About what a type costs in a schema's text, which is the unit of the cache.
  private static final int TYPE_SIZE = 32;

  private final Registry registry;
  private final boolean useLatest;
  private final Dialect dialect;
  private final Subjects subjects;
  private final Framing framing;
  private final Answers<Origin, Plan> plans;

  public AvroDecoder(AvroSettings settings, Registry registry) {
    this.registry = registry;
    useLatest = settings.useLatest();
    dialect = settings.dialect();
    subjects = settings.subjects();
    framing = settings.framing();
    plans = settings.cache(Plan::size);
  }

  public SchemaAndValue decode(String topic, @Nullable Headers headers, byte[] record) {
    ByteBuffer bytes = ByteBuffer.wrap(record);
    SchemaId id = framing.read(headers, bytes);
    Plan plan = plans.get(new Origin(topic, id), this::plan);
    try {
      return plan.read(record, bytes.position());
    } catch (IOException | RuntimeException e) {
      String reason = e instanceof EOFException ? "it is cut short" : e.getMessage();
      throw new DataException("Cannot read the record by schema " + id + ": " + reason, e);
    }
  }

  private Plan plan(Origin origin) {
    ParsedSchema written =
        ParsedSchema.of(registry.byId(origin.id(), subjects.ofTopic(origin.topic())), registry);
    if (!useLatest) {
      return new Plan(reader(written), null);
    }
    ParsedSchema latest =
        ParsedSchema.of(registry.latest(subjects.of(origin.topic(), written::avro)), registry);
    return new Plan(
        reader(written),
        latest.avro().equals(written.avro()) || written.isRaw() ? null : reader(latest));
  }

  private Reader reader(ParsedSchema schema) {
    try {
      Codecs codecs = new Codecs(dialect);
      ConnectSchemas schemas = new ConnectSchemas(dialect, codecs);
      Schema connect = schemas.of(schema.avro());
      return new Reader(
          schema, codecs.of(schema.avro()), connect, schema.size() + TYPE_SIZE * schemas.size());
    } catch (RuntimeException e) {
      throw new DataException(
          "Schema " + schema.id() + " has no form in Connect: " + e.getMessage(), e);
    }
  }

  private record Origin(String topic, SchemaId id) {}

  private record Reader(ParsedSchema schema, Codec codec, @Nullable Schema connect, int size) {
    SchemaAndValue read(byte[] record, int from) throws IOException {
      if (schema.isRaw() && codec instanceof ScalarCodec scalar) {
        return new SchemaAndValue(
            connect, scalar.fromBytes(Arrays.copyOfRange(record, from, record.length)));
      }
      AvroInput in = new AvroInput(record, from);
      Object value = codec.read(in, connect);
      if (!in.decoder().isEnd()) {
        throw new DataException("bytes are left over, so it was written in another schema");
      }
      return new SchemaAndValue(connect, value);
    }
  }

  /**
   * Reads by the schema that a record was written in, and then brings it to a later one, if any.
   */
  private record Plan(Reader written, @Nullable Reader latest) {
    int size() {
      return written.size() + (latest == null ? 0 : latest.size());
    }

    SchemaAndValue read(byte[] record, int from) throws IOException {
      // Also where the result is not used: it keeps a damaged record from Avro's own reader.
      SchemaAndValue asWritten = written.read(record, from);
      if (latest == null) {
        return asWritten;
      }
      return latest.read(
          GenericAvro.resolve(record, from, written.schema().avro(), latest.schema().avro()), 0);
    }
  }
}
