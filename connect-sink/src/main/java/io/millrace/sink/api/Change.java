package io.millrace.sink.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.adapter.Accounts;
import io.millrace.common.expression.Variables;
import io.millrace.common.value.JsonWriter;
import io.millrace.common.value.Values;
import io.millrace.sink.task.Partitions;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record as a manifest sees it.
 *
 * @param sender the connector and endpoint that send it
 */
record Change(SinkRecord record, @Nullable Object key, @Nullable Object value, String sender) {
  static Change of(SinkRecord record, String sender) {
    return new Change(
        record,
        Values.plain(record.keySchema(), record.key()),
        Values.plain(record.valueSchema(), record.value()),
        sender);
  }

  boolean isTombstone() {
    return value == null;
  }

  Optional<String> account() {
    return Optional.ofNullable(record.headers().lastWithName(Accounts.HEADER))
        .map(Header::value)
        .map(name -> name instanceof byte[] raw ? new String(raw, UTF_8) : Values.text(name));
  }

  Map<String, @Nullable Object> headers() {
    Map<String, @Nullable Object> headers = new LinkedHashMap<>();
    record
        .headers()
        .forEach(
            header -> headers.put(header.key(), Values.plain(header.schema(), header.value())));
    return headers;
  }

  // The timestamp tells this record from the one at its offset in an earlier topic of the same
  // name.
  String idempotencyKey() {
    return digest(
        Arrays.asList(
            sender,
            record.originalTopic(),
            record.originalKafkaPartition(),
            record.originalKafkaOffset(),
            record.timestamp()));
  }

  Variables describe(Variables variables) {
    return variables
        .with("record", value)
        .with("key", key)
        .withLazy("record_headers", this::headers)
        .withLazy("idempotency_key", this::idempotencyKey);
  }

  static Variables describe(List<Change> batch, @Nullable Object group, Variables variables) {
    Supplier<List<String>> keys = () -> batch.stream().map(Change::idempotencyKey).toList();
    return variables
        .with("records", batch.stream().<@Nullable Object>map(Change::value).toList())
        .with("keys", batch.stream().<@Nullable Object>map(Change::key).toList())
        .with("group", group)
        .withLazy("idempotency_keys", keys)
        .withLazy(
            "idempotency_key", () -> batch.size() == 1 ? keys.get().get(0) : digest(keys.get()));
  }

  @Override
  public String toString() {
    return "the record at offset " + record.originalKafkaOffset() + " of " + Partitions.of(record);
  }

  private static String digest(List<?> parts) {
    return UUID.nameUUIDFromBytes(JsonWriter.text(parts).getBytes(UTF_8)).toString();
  }
}
