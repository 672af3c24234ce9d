package io.millrace.converter.avro;

import io.millrace.common.config.Suggestions;
import io.millrace.common.value.Numbers;
import io.millrace.common.value.Values;
import io.millrace.converter.data.Kind;
import io.millrace.converter.data.Scalars;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Date;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.Encoder;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** A primitive, an enum or a fixed, with its logical type. */
final class ScalarCodec implements Codec {
  private static final int ANY_SIZE = -1;

  private final org.apache.avro.Schema avro;
  private final Schema connect;
  private final Kind kind;
  private final int size;
  private final int scale;
  private final int precision;
  private final boolean microseconds;

  ScalarCodec(org.apache.avro.Schema avro) {
    this.avro = avro;
    connect = ConnectScalars.of(avro).build();
    kind = Kind.of(connect);
    size = avro.getType() == org.apache.avro.Schema.Type.FIXED ? avro.getFixedSize() : ANY_SIZE;
    scale = kind == Kind.DECIMAL ? Scalars.scale(connect) : 0;
    precision =
        kind == Kind.DECIMAL ? ConnectScalars.number(avro, "precision", Integer.MAX_VALUE) : 0;
    microseconds = "timestamp-micros".equals(avro.getProp(Conventions.LOGICAL_TYPE));
  }

  @Override
  public @Nullable Object read(AvroInput in, @Nullable Schema wanted) throws IOException {
    BinaryDecoder decoder = in.decoder();
    Object value =
        switch (avro.getType()) {
          case NULL -> null;
          case BOOLEAN -> decoder.readBoolean();
          case INT -> Scalars.fromWhole(kind, decoder.readInt());
          case LONG -> Scalars.fromWhole(kind, decoder.readLong());
          case FLOAT -> decoder.readFloat();
          case DOUBLE -> decoder.readDouble();
          case STRING -> in.text();
          case ENUM -> avro.getEnumSymbols().get(in.index(avro.getEnumSymbols().size()));
          default -> fromBytes(in.bytes(size == ANY_SIZE ? decoder.readLong() : size));
        };
    return wanted == null ? Values.plain(connect, value) : value;
  }

  @Override
  public void write(Encoder out, @Nullable Object value, int depth) throws IOException {
    if (value == null) {
      if (!avro.isNullable()) {
        throw kind.mismatch(null);
      }
      return;
    }
    switch (avro.getType()) {
      case NULL -> throw new DataException("the schema allows only null");
      case BOOLEAN -> out.writeBoolean(kind.cast(Boolean.class, value));
      case INT, LONG ->
          out.writeLong(microseconds ? Exact.microseconds(value) : Exact.whole(kind, value));
      case FLOAT -> out.writeFloat(Exact.float32(value));
      case DOUBLE -> out.writeDouble(Exact.float64(value));
      case STRING -> out.writeBytes(Exact.utf8(value));
      case ENUM -> out.writeEnum(ordinal(kind.cast(String.class, value)));
      case BYTES -> out.writeBytes(toBytes(value));
      default -> out.writeFixed(toBytes(value));
    }
  }

  @Override
  public Fit fit(Object value) {
    if (avro.getType() == org.apache.avro.Schema.Type.ENUM) {
      return value instanceof String symbol && avro.hasEnumSymbol(symbol) ? Fit.EXACT : Fit.NONE;
    }
    boolean whole =
        value instanceof Long
            || value instanceof Integer
            || value instanceof Short
            || value instanceof Byte;
    return switch (kind) {
      case BOOLEAN -> fit(value instanceof Boolean, false);
      case INT8, INT16, INT32 ->
          fit(
              whole && !(value instanceof Long),
              value instanceof Long number && number == number.intValue());
      case INT64 -> fit(value instanceof Long, whole || (microseconds && value instanceof Date));
      case FLOAT32 -> fit(value instanceof Float, value instanceof Number);
      case FLOAT64 -> fit(value instanceof Double, value instanceof Number);
      case DECIMAL -> fit(value instanceof BigDecimal, value instanceof Number);
      case DATE, TIME -> fit(false, value instanceof Date || value instanceof String || whole);
      case TIMESTAMP -> fit(value instanceof Date, value instanceof String || whole);
      case STRING -> fit(value instanceof CharSequence && !avro.isNullable(), false);
      default ->
          fit(
              (value instanceof byte[] || value instanceof ByteBuffer)
                  && (size == ANY_SIZE || size == Values.bytes(value).length),
              false);
    };
  }

  /** The value of bytes or of a fixed. */
  Object fromBytes(byte[] bytes) {
    return kind == Kind.DECIMAL ? Scalars.decimal(bytes, scale) : bytes;
  }

  byte[] toBytes(Object value) {
    if (kind == Kind.DECIMAL) {
      BigDecimal number = Scalars.rescale(Numbers.decimal(kind.cast(Number.class, value)), scale);
      if (number.precision() > precision) {
        throw new DataException(
            Values.describe(number)
                + " has more than the "
                + precision
                + " digits of its schema's precision ("
                + Conventions.PRECISION
                + ")");
      }
      return unscaled(number, size);
    }
    byte[] bytes = Scalars.bytes(value);
    if (size != ANY_SIZE && bytes.length != size) {
      throw new DataException("expected " + size + " bytes, found " + bytes.length);
    }
    return bytes;
  }

  /** Two's complement, with the sign extended to {@code size} bytes unless that is negative. */
  static byte[] unscaled(BigDecimal number, int size) {
    byte[] bytes = number.unscaledValue().toByteArray();
    if (size < 0) {
      return bytes;
    }
    if (bytes.length > size) {
      throw new DataException(Values.describe(number) + " does not fit " + size + " bytes");
    }
    byte[] padded = new byte[size];
    Arrays.fill(padded, (byte) (number.signum() < 0 ? -1 : 0));
    System.arraycopy(bytes, 0, padded, size - bytes.length, bytes.length);
    return padded;
  }

  private int ordinal(String symbol) {
    if (!avro.hasEnumSymbol(symbol)) {
      throw new DataException(
          Values.describe(symbol)
              + " is not a symbol of "
              + avro.getName()
              + "; "
              + Suggestions.hint(symbol, avro.getEnumSymbols()));
    }
    return avro.getEnumOrdinal(symbol);
  }

  private static Fit fit(boolean exact, boolean convertible) {
    if (exact) {
      return Fit.EXACT;
    }
    return convertible ? Fit.CONVERTIBLE : Fit.NONE;
  }
}
