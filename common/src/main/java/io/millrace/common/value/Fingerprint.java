package io.millrace.common.value;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** 64 bits that stand for a value's content. Offsets store them, so they must not change. */
public final class Fingerprint {
  private Fingerprint() {}

  public static long of(@Nullable Object value) {
    HashStream64 hash = Hashing.komihash5_0().hashStream();
    add(hash, value);
    return hash.getAsLong();
  }

  /** In 16 hexadecimal digits. */
  public static String hex(@Nullable Object value) {
    return HexFormat.of().toHexDigits(of(value));
  }

  /** One fingerprint for two, in this order. */
  public static long of(long first, long second) {
    return Hashing.komihash5_0().hashLongLongToLong(first, second);
  }

  private static void add(HashStream64 hash, @Nullable Object value) {
    if (value instanceof String text) {
      hash.putChar('"').putString(text);
    } else if (value instanceof Long number) {
      hash.putChar('1').putLong(number);
    } else if (value instanceof Double number) {
      hash.putChar('.').putDouble(number);
    } else if (value instanceof Map<?, ?> fields) {
      // A sum, since some servers list an object's keys in another order each time.
      long sum = 0;
      for (Map.Entry<?, ?> field : fields.entrySet()) {
        sum += of(of(field.getKey()), of(field.getValue()));
      }
      hash.putChar('{').putLong(sum);
    } else if (value instanceof List<?> items) {
      hash.putChar('[').putInt(items.size());
      items.forEach(item -> add(hash, item));
    } else if (value instanceof Struct struct) {
      hash.putChar('(');
      for (Field field : struct.schema().fields()) {
        add(hash.putString(field.name()), struct.getWithoutDefault(field.name()));
      }
      hash.putChar(')');
    } else if (value instanceof byte[] || value instanceof ByteBuffer) {
      hash.putChar('b').putByteArray(Values.bytes(value));
    } else {
      // A date's own text has no milliseconds.
      hash.putChar('?')
          .putString(value instanceof Date ? Values.text(value) : String.valueOf(value));
    }
  }
}
