package io.millrace.converter.avro;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;

/** Compiles the types of one Avro schema into codecs, each record once. */
final class Codecs {
  private final Dialect dialect;
  private final Map<String, RecordCodec> records = new HashMap<>();
  private final Set<String> unfinished = new HashSet<>();
  private boolean recursive;

  Codecs(Dialect dialect) {
    this.dialect = dialect;
  }

  Codec of(Schema avro) {
    return switch (avro.getType()) {
      case RECORD -> record(avro);
      case UNION -> new UnionCodec(avro, avro.getTypes().stream().map(this::of).toList());
      case MAP -> new MapCodec(of(Schema.create(Schema.Type.STRING)), of(avro.getValueType()));
      case ARRAY -> {
        Schema item = avro.getElementType();
        yield Conventions.isEntryArray(avro)
            ? new MapCodec(of(item.getField("key").schema()), of(item.getField("value").schema()))
            : new ArrayCodec(of(item));
      }
      default -> new ScalarCodec(avro);
    };
  }

  /** Whether some record of the schema contains itself. */
  boolean isRecursive(Schema avro) {
    of(avro);
    return recursive;
  }

  private Codec record(Schema avro) {
    String name = avro.getFullName();
    RecordCodec codec = records.get(name);
    if (codec != null) {
      recursive |= unfinished.contains(name);
      return codec;
    }
    codec = new RecordCodec(avro, dialect);
    records.put(name, codec);
    unfinished.add(name);
    for (Schema.Field field : avro.getFields()) {
      codec.add(field, of(field.schema()));
    }
    unfinished.remove(name);
    return codec;
  }
}
