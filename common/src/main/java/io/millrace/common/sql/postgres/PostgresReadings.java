package io.millrace.common.sql.postgres;

import io.millrace.common.schema.Schemas;
import io.millrace.common.sql.type.Reading;
import io.millrace.common.sql.type.ValueKind;
import io.millrace.common.value.JsonWriter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/** The reading side of PostgreSQL's column mappings. A domain is read as its base type. */
final class PostgresReadings {

  private PostgresReadings() {}

  /** {@code type} is a {@code typname}, or the driver's name for a column with a sequence. */
  static Reading of(String type) {
    return switch (type) {
      case "bool" -> Reading.of(ValueKind.BOOLEAN);
      case "int2", "smallserial" -> Reading.of(ValueKind.INT16);
      case "int4", "serial" -> Reading.of(ValueKind.INT32);
      case "int8", "bigserial", "oid" -> Reading.of(ValueKind.INT64);
      case "float4" -> Reading.of(ValueKind.FLOAT32);
      case "float8" -> Reading.of(ValueKind.FLOAT64);
      case "numeric" -> Reading.of(ValueKind.DECIMAL);
      // Its own text has the server's currency sign and separators.
      case "money" -> Reading.of(ValueKind.DECIMAL).selecting("%s::numeric");
      case "bytea" -> Reading.of(ValueKind.BYTES).converting(PostgresReadings::bytes);
      case "uuid" -> Reading.of(ValueKind.UUID);
      case "date" -> Reading.of(ValueKind.DATE);
      case "time" -> Reading.of(ValueKind.TIME);
      case "timetz" -> Reading.of(ValueKind.ZONED_TIME);
      case "timestamp" -> Reading.of(ValueKind.LOCAL_TIMESTAMP);
      case "timestamptz" -> Reading.of(ValueKind.TIMESTAMP);
      case "interval" -> Reading.of(ValueKind.INTERVAL);
      case "json", "jsonb" -> Reading.of(ValueKind.JSON);
      default -> Reading.of(ValueKind.TEXT);
    };
  }

  /**
   * Any array column may hold several dimensions, which go as JSON, or bounds, which go as text.
   */
  static Reading arrayOf(String type) {
    Reading element = of(type);
    char delimiter = type.equals("box") ? ';' : ',';
    return new Reading(
        Schemas.list(element.schema()),
        type.equals("money") ? "%s::numeric[]" : Reading.COLUMN,
        Reading.Fetcher.TEXT,
        cell -> {
          String text = cell.toString();
          if (text.startsWith("[")) {
            return new SchemaAndValue(Reading.schemaOf(ValueKind.TEXT), text);
          }
          List<@Nullable Object> items = new ArrayText(text, delimiter, element).list();
          return text.startsWith("{{")
              ? new SchemaAndValue(Reading.schemaOf(ValueKind.JSON), JsonWriter.text(items))
              : items;
        });
  }

  private static Object bytes(Object cell) {
    return cell instanceof String hex ? HexFormat.of().parseHex(hex, 2, hex.length()) : cell;
  }

  /**
   * An array as the server spells it. The driver's parser needs a connection, and gives its own
   * types.
   */
  private static final class ArrayText {
    private final String text;
    private final char delimiter;
    private final Reading element;
    private int at;

    ArrayText(String text, char delimiter, Reading element) {
      this.text = text;
      this.delimiter = delimiter;
      this.element = element;
    }

    List<@Nullable Object> list() {
      List<@Nullable Object> items = new ArrayList<>();
      while (text.charAt(at++) != '}') {
        switch (text.charAt(at)) {
          case '}' -> {}
          case '{' -> items.add(list());
          case '"' -> items.add(element.value(quoted()));
          default -> items.add(bare());
        }
      }
      return items;
    }

    private String quoted() {
      StringBuilder item = new StringBuilder();
      for (at++; text.charAt(at) != '"'; at++) {
        item.append(text.charAt(text.charAt(at) == '\\' ? ++at : at));
      }
      at++;
      return item.toString();
    }

    private @Nullable Object bare() {
      int start = at;
      while (text.charAt(at) != delimiter && text.charAt(at) != '}') {
        at++;
      }
      String item = text.substring(start, at);
      return item.equals("NULL") ? null : element.value(item);
    }
  }
}
