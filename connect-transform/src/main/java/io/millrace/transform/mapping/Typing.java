package io.millrace.transform.mapping;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.millrace.common.config.Node;
import io.millrace.common.schema.Schemas;
import io.millrace.common.schema.Shape;
import io.millrace.common.value.Texts;
import io.millrace.common.value.Values;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** A rule's {@code type} with its options. A typed value is exact, or it is an error. */
final class Typing implements Stage {
  private static final int MAX_SCALE = 1000;
  private static final Map<String, Boolean> FLAGS = new HashMap<>();

  static {
    Stream.of("true", "t", "yes", "y", "on", "1", "1.0").forEach(word -> FLAGS.put(word, true));
    Stream.of("false", "f", "no", "n", "off", "0", "0.0").forEach(word -> FLAGS.put(word, false));
  }

  enum Type {
    STRING,
    INT32,
    INT64,
    DECIMAL,
    FLOAT64,
    BOOLEAN,
    DATE,
    TIME,
    TIMESTAMP
  }

  private final Type type;
  private final @Nullable Integer scale;
  private final NumberReader numbers;
  private final RoundingMode rounding;
  private final @Nullable TimeReader times;

  private Typing(Type type, Node rule) {
    this.type = type;
    this.scale = rule.get("scale").optional(node -> node.number(0, MAX_SCALE)).orElse(null);
    Locale locale = rule.get("locale").optional(node -> node.as(Options::locale)).orElse(null);
    numbers = new NumberReader(locale);
    rounding = rule.get("round").choiceOr(RoundingMode.UNNECESSARY);
    times =
        isTemporal(type)
            ? new TimeReader(type, rule, requireNonNullElse(locale, Locale.ENGLISH))
            : null;
  }

  static Optional<Typing> read(Node rule) {
    Type type = rule.get("type").optional(node -> node.choice(Type.class)).orElse(null);
    boolean temporal = isTemporal(type);
    boolean numeric = type != null && !temporal && type != Type.STRING && type != Type.BOOLEAN;
    Rule.refuseUnless(
        temporal,
        rule,
        "needs the type date, time or timestamp",
        "format",
        "timezone",
        "first_year");
    Rule.refuseUnless(temporal || numeric, rule, "needs a type of number, date or time", "locale");
    Rule.refuseUnless(type == Type.DECIMAL, rule, "needs the type decimal", "scale");
    Rule.refuseUnless(rule.get("scale").isPresent(), rule, "needs scale", "round");
    return Optional.ofNullable(type).map(given -> new Typing(given, rule));
  }

  /** Converts a value written in the mapping, so that a wrong one is refused with its place. */
  @Nullable Object check(Node literal) {
    try {
      return Leaves.changeItems(literal.value(), this::convert);
    } catch (IllegalArgumentException e) {
      throw literal.error(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public Column apply(Column column, Input input) {
    Schema schema = schema(column);
    boolean keepsEveryValue = type == Type.INT64 || type == Type.FLOAT64 || type == Type.BOOLEAN;
    if (keepsEveryValue && column.shape().equals(new Shape.Fixed(schema))) {
      return column;
    }
    if (type != Type.DECIMAL) {
      return column.mapItems(this::convert, schema);
    }
    // Without a scale, that of the schema grows with the values.
    return (scale == null ? column.open() : column)
        .mapItems(value -> input.write(convert(value)), schema);
  }

  private Schema schema(Column column) {
    return switch (type) {
      case STRING -> Schema.OPTIONAL_STRING_SCHEMA;
      case INT32 -> Schema.OPTIONAL_INT32_SCHEMA;
      case INT64 -> Schema.OPTIONAL_INT64_SCHEMA;
      case DECIMAL -> Schemas.decimal(scale != null ? scale : Schemas.scale(column.itemSchema()));
      case FLOAT64 -> Schema.OPTIONAL_FLOAT64_SCHEMA;
      case BOOLEAN -> Schema.OPTIONAL_BOOLEAN_SCHEMA;
      case DATE -> Schemas.DATE;
      case TIME -> Schemas.TIME;
      case TIMESTAMP -> Schemas.TIMESTAMP;
    };
  }

  private static boolean isTemporal(@Nullable Type type) {
    return type == Type.DATE || type == Type.TIME || type == Type.TIMESTAMP;
  }

  private @Nullable Object convert(Object value) {
    if (type == Type.STRING ? "".equals(value) : Texts.isBlank(value)) {
      return null;
    }
    return switch (type) {
      case STRING -> Values.text(value);
      case INT32 -> numbers.whole(value, Integer.SIZE);
      case INT64 -> numbers.whole(value, Long.SIZE);
      case FLOAT64 -> numbers.floating(value);
      case DECIMAL -> numbers.decimal(value, scale, rounding);
      case BOOLEAN -> flag(value);
      case DATE, TIME, TIMESTAMP -> requireNonNull(times).read(value);
    };
  }

  private static Boolean flag(Object value) {
    if (value instanceof Boolean flag) {
      return flag;
    }
    String text = Values.text(value);
    Boolean flag = FLAGS.get(text);
    flag = flag != null ? flag : FLAGS.get(Texts.trim(text).toLowerCase(Locale.ROOT));
    if (flag != null) {
      return flag;
    }
    throw new IllegalArgumentException(
        Values.describe(value)
            + " is not true/false, yes/no, on/off or 1/0; other words need a lookup");
  }
}
