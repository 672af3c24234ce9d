package io.millrace.sink.mongo;

import io.millrace.common.sql.type.Exact;
import io.millrace.common.sql.type.ValueKind;
import io.millrace.common.value.FieldException;
import io.millrace.common.value.IsoTimes;
import io.millrace.common.value.Numbers;
import io.millrace.common.value.Values;
import io.millrace.sink.change.Change;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Date;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDecimal128;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.types.Decimal128;
import org.jspecify.annotations.Nullable;

/** Turns plain values into BSON of the same value, or throws {@link IllegalArgumentException}. */
record Documents(boolean timestampsAsText) {
  private static final int MAX_DEPTH = 100;

  /** Whether MongoDB takes the name for a field's own in a query or an update. */
  static boolean isPlainName(String name) {
    return !name.isEmpty() && name.charAt(0) != '$' && name.indexOf('.') < 0;
  }

  BsonValue convert(@Nullable Schema schema, @Nullable Object value) {
    return convert(schema, value, 1);
  }

  private BsonValue convert(@Nullable Schema schema, @Nullable Object value, int depth) {
    if (value == null) {
      return BsonNull.VALUE;
    }
    if (value instanceof String text) {
      return text(schema, text);
    }
    if (value instanceof Number number) {
      return number(number);
    }
    if (value instanceof Boolean flag) {
      return BsonBoolean.valueOf(flag);
    }
    if (value instanceof Date date) {
      return text(Timestamp.SCHEMA, Values.text(date));
    }
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("it is nested more than " + MAX_DEPTH + " levels deep");
    }
    if (value instanceof Map<?, ?> fields) {
      return document(schema, fields, depth);
    }
    if (value instanceof Collection<?> items) {
      BsonArray array = new BsonArray(items.size());
      items.forEach(item -> array.add(convert(Change.schemaIn(schema, ""), item, depth + 1)));
      return array;
    }
    return value instanceof Struct struct
        ? convert(struct.schema(), Values.fields(struct), depth)
        : new BsonBinary(Values.bytes(value));
  }

  private BsonDocument document(@Nullable Schema schema, Map<?, ?> fields, int depth) {
    BsonDocument document = new BsonDocument(2 * fields.size());
    for (Map.Entry<?, ?> field : fields.entrySet()) {
      String name = field.getKey() == null ? "null" : Exact.text(field.getKey(), Exact.ANY_LENGTH);
      try {
        if (name.indexOf(0) >= 0) {
          throw new IllegalArgumentException("a name cannot hold the character U+0000");
        }
        document.put(name, convert(Change.schemaIn(schema, name), field.getValue(), depth + 1));
      } catch (IllegalArgumentException e) {
        throw FieldException.in(name, e);
      }
    }
    return document;
  }

  private BsonValue text(@Nullable Schema schema, String text) {
    ValueKind kind = schema == null ? ValueKind.TEXT : ValueKind.of(schema);
    if (kind == ValueKind.DECIMAL) {
      return number(Numbers.decimal(text));
    }
    boolean isTimestamp = kind == ValueKind.TIMESTAMP || kind == ValueKind.LOCAL_TIMESTAMP;
    if (kind != ValueKind.DATE && (!isTimestamp || timestampsAsText)) {
      return new BsonString(Exact.text(text, Exact.ANY_LENGTH));
    }
    Instant instant = IsoTimes.parse(text, ZoneOffset.UTC).toInstant();
    if (!instant.truncatedTo(ChronoUnit.MILLIS).equals(instant)) {
      throw new IllegalArgumentException(
          "%s is finer than the milliseconds of a MongoDB date; set %s=text to keep it"
              .formatted(Values.describe(text), CollectionRules.TIMESTAMPS));
    }
    return new BsonDateTime(instant.toEpochMilli());
  }

  private static BsonValue number(Number number) {
    if (number instanceof Long whole) {
      return new BsonInt64(whole);
    }
    if (number instanceof Double fraction) {
      return new BsonDouble(fraction);
    }
    if (number instanceof Float) {
      // Widening 0.1f would give 0.10000000149.
      return new BsonDouble(Double.parseDouble(number.toString()));
    }
    if (number instanceof Integer || number instanceof Short || number instanceof Byte) {
      return new BsonInt32(number.intValue());
    }
    try {
      return new BsonDecimal128(new Decimal128(Numbers.decimal(number)));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          Values.describe(number) + " does not fit into the 34 digits of a Decimal128", e);
    }
  }
}
