package io.millrace.transform.mapping;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.schema.Schemas;
import io.millrace.common.schema.Shape;
import io.millrace.common.value.FieldPath;
import io.millrace.common.value.Values;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.header.Header;
import org.jspecify.annotations.Nullable;

/** The parts of a record beside its value, which mappings and jq both know as {@code $name}. */
enum Metadata {
  KEY(null),
  HEADERS(null),
  TOPIC(Schema.OPTIONAL_STRING_SCHEMA),
  PARTITION(Schema.OPTIONAL_INT32_SCHEMA),
  TIMESTAMP(Schemas.TIMESTAMP);

  private static final Pattern REFERENCE =
      Pattern.compile("\\$(key|headers|topic|partition|timestamp)(?:\\.(.+)|(\\[.+))?");

  @SuppressWarnings("ImmutableEnumChecker") // A built schema is immutable.
  private final @Nullable Schema schema;

  Metadata(@Nullable Schema schema) {
    this.schema = schema;
  }

  /** The source that a text such as {@code $headers.trace} names, if it names one. */
  static Optional<Source> source(String text) {
    Matcher match = REFERENCE.matcher(text);
    if (!match.matches()) {
      return Optional.empty();
    }
    Metadata part = valueOf(match.group(1).toUpperCase(Locale.ROOT));
    FieldPath path =
        FieldPath.parse(
            requireNonNullElse(match.group(2), requireNonNullElse(match.group(3), ".")));
    if (part.schema != null && !path.isWhole()) {
      throw new IllegalArgumentException("$" + part.variable() + " has no fields");
    }
    return Optional.of(input -> part.bind(path, input));
  }

  String variable() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The part as a plain value. */
  @Nullable Object read(ConnectRecord<?> record) {
    return switch (this) {
      case KEY -> Values.plain(record.keySchema(), record.key());
      case HEADERS -> headers(record);
      case TOPIC -> record.topic();
      case PARTITION ->
          record.kafkaPartition() == null ? null : (Object) record.kafkaPartition().longValue();
      case TIMESTAMP ->
          record.timestamp() == null ? null : Instant.ofEpochMilli(record.timestamp()).toString();
    };
  }

  private Column bind(FieldPath path, Input input) {
    Schema key = input.key();
    Schema known = this == KEY && key != null ? path.schemaIn(key) : schema;
    return new Column(
        (record, root) -> input.write(path.read(read(record))), new Shape.Unknown(known));
  }

  private static Map<String, @Nullable Object> headers(ConnectRecord<?> record) {
    Map<String, @Nullable Object> headers = new LinkedHashMap<>();
    for (Header header : record.headers()) {
      headers.put(header.key(), Values.plain(header.schema(), header.value()));
    }
    return headers;
  }
}
