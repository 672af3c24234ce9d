package io.millrace.converter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.converter.data.Kind;
import io.millrace.converter.data.Scalars;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;

/** Schemas and values of every Connect type, the same ones for the same seed. */
@SuppressWarnings("JavaUtilDate")
public final class RandomData {
  private static final List<String> PIECES =
      List.of(
          "a",
          "Name",
          "7",
          "_",
          "-",
          " ",
          ".",
          "\"",
          "\\",
          "/",
          "\n",
          "\t",
          "\0",
          "\u001f",
          "\u007f",
          "é",
          "ж",
          "€",
          "\uFFFD",
          "😀",
          "{",
          "[",
          "plain ASCII text");
  private static final long DAY = 86_400_000;

  private final Random random;

  public RandomData(long seed) {
    random = new Random(seed);
  }

  public Schema schema(int depth) {
    SchemaBuilder builder =
        switch (random.nextInt(depth == 0 ? 13 : 24)) {
          case 0 -> SchemaBuilder.bool();
          case 1 -> SchemaBuilder.int8();
          case 2 -> SchemaBuilder.int16();
          case 3 -> SchemaBuilder.int32();
          case 4 -> SchemaBuilder.int64();
          case 5 -> SchemaBuilder.float32();
          case 6 -> SchemaBuilder.float64();
          case 7 -> SchemaBuilder.string();
          case 8 -> SchemaBuilder.bytes();
          case 9 -> Decimal.builder(random.nextInt(12));
          case 10 -> org.apache.kafka.connect.data.Date.builder();
          case 11 -> Time.builder();
          case 12 -> Timestamp.builder();
          case 13, 14 -> SchemaBuilder.array(schema(depth - 1));
          case 15 -> SchemaBuilder.map(Schema.STRING_SCHEMA, schema(depth - 1));
          case 16 -> SchemaBuilder.map(Schema.INT32_SCHEMA, schema(depth - 1));
          default -> struct(depth);
        };
    if (random.nextBoolean()) {
      builder.optional();
    }
    if (builder.name() == null && sometimes()) {
      builder.name("shop." + text()).version(random.nextInt(9));
    }
    if (sometimes()) {
      builder.doc(text()).parameter("note", text());
    }
    if (builder.type().isPrimitive() && sometimes()) {
      builder.defaultValue(present(builder));
    }
    return builder.build();
  }

  public Object value(Schema schema) {
    return schema.isOptional() && sometimes() ? null : present(schema);
  }

  public Object present(Schema schema) {
    return switch (Kind.of(schema)) {
      case BOOLEAN -> random.nextBoolean();
      case INT8 -> (byte) random.nextInt();
      case INT16 -> (short) random.nextInt();
      case INT32 -> random.nextInt();
      case INT64 -> whole();
      case FLOAT32 -> (float) random.nextGaussian() * 1000;
      case FLOAT64 -> fraction();
      case STRING -> text();
      case BYTES -> text().getBytes(UTF_8);
      case DECIMAL -> new BigDecimal(BigInteger.valueOf(whole()).pow(3), Scalars.scale(schema));
      case DATE -> new Date(random.nextInt(-50_000, 50_000) * DAY);
      case TIME -> new Date(random.nextLong(DAY));
      case TIMESTAMP -> new Date(whole());
      case ARRAY -> list(() -> value(schema.valueSchema()));
      case MAP -> map(() -> present(schema.keySchema()), () -> value(schema.valueSchema()));
      case STRUCT -> {
        Struct struct = new Struct(schema);
        schema.fields().forEach(field -> struct.put(field, value(field.schema())));
        yield struct;
      }
    };
  }

  public Object schemaless(int depth) {
    return switch (random.nextInt(depth == 0 ? 7 : 14)) {
      case 0 -> null;
      case 1 -> random.nextBoolean();
      case 2 -> whole();
      case 3 -> fraction();
      case 4 ->
          present(
              List.of(
                      Schema.INT8_SCHEMA,
                      Schema.INT16_SCHEMA,
                      Schema.INT32_SCHEMA,
                      Schema.FLOAT32_SCHEMA,
                      Schema.BYTES_SCHEMA)
                  .get(random.nextInt(5)));
      case 5, 6 -> text();
      case 7, 8 -> list(() -> schemaless(depth - 1));
      case 9 -> map(() -> schemaless(0), () -> schemaless(depth - 1));
      default -> map(this::text, () -> schemaless(depth - 1));
    };
  }

  /** The bytes with one of them changed, added or dropped, or cut short. */
  public byte[] damage(byte[] bytes) {
    if (bytes.length == 0) {
      return bytes;
    }
    int at = random.nextInt(bytes.length);
    byte[] symbols = "{}[],:\"\\ .-+eE019tn".getBytes(UTF_8);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(bytes, 0, at);
    if (random.nextBoolean()) {
      out.write(sometimes() ? random.nextInt() : symbols[random.nextInt(symbols.length)]);
    }
    int resume = random.nextInt(10) == 0 ? bytes.length : at + random.nextInt(2);
    out.write(bytes, resume, bytes.length - resume);
    return out.toByteArray();
  }

  /** A form that {@code equals} can compare: it does not look into arrays of bytes. */
  public static Object comparable(Object value) {
    if (value instanceof Struct struct) {
      return List.of(
          struct.schema().fields().stream()
              .map(field -> comparable(struct.getWithoutDefault(field.name())))
              .toList());
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new HashMap<>();
      map.forEach((key, item) -> copy.put(key, comparable(item)));
      return copy;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(RandomData::comparable).toList();
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }

  private SchemaBuilder struct(int depth) {
    SchemaBuilder struct = SchemaBuilder.struct();
    new LinkedHashSet<>(list(() -> text() + random.nextInt(9)))
        .forEach(name -> struct.field(name, schema(depth - 1)));
    return struct;
  }

  private <T> List<T> list(Supplier<T> item) {
    return Stream.generate(item).limit(random.nextInt(6)).toList();
  }

  private Map<Object, Object> map(Supplier<Object> key, Supplier<Object> value) {
    Map<Object, Object> map = new LinkedHashMap<>();
    list(key).forEach(name -> map.put(name, value.get()));
    return map;
  }

  private String text() {
    return String.join("", list(() -> PIECES.get(random.nextInt(PIECES.size()))));
  }

  private long whole() {
    return random.nextLong() >> random.nextInt(64);
  }

  private double fraction() {
    return whole() / Math.pow(10, random.nextInt(sometimes() ? 40 : 6));
  }

  private boolean sometimes() {
    return random.nextInt(4) == 0;
  }
}
