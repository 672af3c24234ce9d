package io.millrace.common.sql.mysql;

import static io.millrace.common.sql.type.ColumnType.checked;
import static io.millrace.common.sql.type.ColumnType.comparable;
import static io.millrace.common.sql.type.ColumnType.opaque;
import static io.millrace.common.sql.type.Exact.blankAsNull;
import static io.millrace.common.sql.type.Exact.refusal;
import static java.util.stream.Collectors.joining;

import io.millrace.common.sql.type.ColumnMapping;
import io.millrace.common.sql.type.ColumnType;
import io.millrace.common.sql.type.Exact;
import io.millrace.common.value.Numbers;
import io.millrace.common.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The column mappings of MySQL and MariaDB, from what the information schema says of a column. Even
 * in strict mode they round fractions and drop trailing spaces, so the checks are made here.
 *
 * @param declared the whole type, such as {@code int unsigned} or {@code enum('a','b')}
 * @param scale the digits behind the point, of a number or of seconds; -1 if that is not fixed
 */
record MySqlTypes(
    String name, String declared, long length, int precision, int scale, String collation) {
  private static final int UUID_BYTES = 16;
  private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");
  private static final Pattern DURATION = Pattern.compile("-?(\\d{2,3})(:.*)");
  private static final DateTimeFormatter DATETIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  ColumnType type() {
    return switch (name) {
      case "tinyint" -> integer(8);
      case "smallint" -> integer(16);
      case "mediumint" -> integer(24);
      case "int" -> integer(32);
      case "bigint" -> integer(64);
      case "bit" -> checked(name, blankAsNull(this::bits));
      case "decimal" ->
          comparable(
              name, blankAsNull(value -> signed(value, Exact.decimal(value, precision, scale))));
      // A float's shortest text may round to another float by way of a double.
      case "float" -> opaque(name, blankAsNull(value -> (double) Exact.float32(finite(value))));
      case "double" -> checked(name, blankAsNull(value -> Exact.float64(finite(value))));
      case "char", "varchar" -> text(value -> Exact.text(value, (int) length));
      case "tinytext", "text", "mediumtext", "longtext" -> text(this::longText);
      case "binary" -> comparable(name, this::fixedBytes);
      case "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
          comparable(name, this::bytes);
      case "geometry",
          "point",
          "linestring",
          "polygon",
          "multipoint",
          "multilinestring",
          "multipolygon",
          "geomcollection",
          "geometrycollection",
          "vector" ->
          opaque(name, Values::bytes);
      case "enum", "set" -> checked(name, labels());
      case "json" -> checked(name, MySqlJson::exact);
      case "date" -> comparable(name, blankAsNull(value -> Exact.date(value).toString()));
      case "time" -> checked(name, blankAsNull(this::time));
      case "datetime" -> comparable(name, blankAsNull(this::datetime));
      case "timestamp" -> opaque(name, blankAsNull(this::datetime));
      case "year" -> comparable(name, blankAsNull(MySqlTypes::year));
      case "uuid" -> comparable(name, blankAsNull(value -> Exact.uuid(value).toString()));
      default -> opaque(name, value -> Exact.text(value, Exact.ANY_LENGTH));
    };
  }

  private ColumnType integer(int bits) {
    if (declared.startsWith("tinyint(1)") && !isUnsigned()) {
      return comparable(
          name,
          blankAsNull(
              value ->
                  Exact.integer(
                      value instanceof String text && Character.isLetter(text.charAt(0))
                          ? Exact.flag(value)
                          : value,
                      bits)));
    }
    return comparable(
        name,
        blankAsNull(value -> isUnsigned() ? unsigned(value, bits) : Exact.integer(value, bits)));
  }

  private static Object unsigned(Object value, int bits) {
    BigDecimal number =
        Exact.decimal(value instanceof Boolean ? Exact.integer(value, 2) : value, 20, 0);
    if (number.signum() < 0 || number.toBigInteger().bitLength() > bits) {
      throw refusal(value, "does not fit into " + bits + " bits without a sign");
    }
    return number;
  }

  private Object bits(Object value) {
    boolean isBitString = value instanceof String text && text.matches("[01]{1,64}");
    return unsigned(
        isBitString ? new BigDecimal(new BigInteger(value.toString(), 2)) : value, precision);
  }

  private boolean isUnsigned() {
    return declared.contains("unsigned");
  }

  private BigDecimal signed(Object value, BigDecimal number) {
    if (number.signum() < 0 && isUnsigned()) {
      throw refusal(value, "is negative");
    }
    return number;
  }

  private Object finite(Object value) {
    if (Exact.isNotFinite(value)) {
      throw refusal(value, "is not a finite number");
    }
    if (scale >= 0 || isUnsigned()) {
      signed(value, scale < 0 ? Numbers.decimal(value) : Exact.decimal(value, precision, scale));
    }
    return value;
  }

  private ColumnType text(ColumnMapping mapping) {
    if (!collation.startsWith("utf8mb4")) {
      return opaque(name, mapping);
    }
    return name.equals("varchar") && collation.matches("utf8mb4_(0900|nopad)_bin")
        ? comparable(name, mapping)
        : checked(name, mapping);
  }

  // The length of these types is in bytes.
  private String longText(Object value) {
    String text = Exact.text(value, (int) Math.min(length, Exact.ANY_LENGTH));
    return collation.startsWith("utf8") ? Exact.fitting(text, length) : text;
  }

  private byte[] bytes(Object value) {
    byte[] bytes = Values.bytes(value);
    if (bytes.length > length) {
      throw refusal(value, "is longer than " + length + " bytes");
    }
    return bytes;
  }

  private byte[] fixedBytes(Object value) {
    if (length == UUID_BYTES && value instanceof String text && text.indexOf('-') > 0) {
      return HexFormat.of().parseHex(Exact.uuid(value).toString().replace("-", ""));
    }
    byte[] bytes = bytes(value);
    if (bytes.length < length) {
      throw refusal(value, "would be padded to " + length + " bytes");
    }
    return bytes;
  }

  // The server would take a number for a label's place, and another spelling for the label.
  private ColumnMapping labels() {
    Set<String> labels =
        LABEL
            .matcher(declared)
            .results()
            .map(label -> label.group(1).replace("''", "'").replace("\\\\", "\\"))
            .collect(Collectors.toSet());
    boolean isSet = name.equals("set");
    return value -> {
      String text =
          isSet && value instanceof Collection<?> items
              ? items.stream().map(String::valueOf).collect(joining(","))
              : Values.text(value);
      if (!(isSet
          ? text.isEmpty() || labels.containsAll(List.of(text.split(",", -1)))
          : labels.contains(text))) {
        throw refusal(text, "is not in " + declared);
      }
      return text;
    };
  }

  /** A TIME is also a duration, of up to 838 hours either way. */
  private String time(Object value) {
    String text = Values.text(value).strip();
    Matcher parts = DURATION.matcher(text);
    if (!parts.matches() || Integer.parseInt(parts.group(1)) > 838) {
      throw refusal(value, "is not a time such as 23:59:00");
    }
    Exact.checkFraction(value, Exact.time("00" + parts.group(2), Exact.NANOSECONDS), scale);
    return text;
  }

  private String datetime(Object value) {
    return DATETIME.format(Exact.utc(value, scale));
  }

  private static long year(Object value) {
    long year = Numbers.whole(value);
    if (year != 0 && (year < 1901 || year > 2155)) {
      throw refusal(value, "is not in the years 1901 to 2155");
    }
    return year;
  }
}
