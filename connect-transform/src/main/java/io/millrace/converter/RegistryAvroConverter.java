package io.millrace.converter;

import static java.util.Objects.requireNonNull;

import io.millrace.common.config.Form;
import io.millrace.common.config.Version;
import io.millrace.converter.avro.AvroDecoder;
import io.millrace.converter.avro.AvroEncoder;
import io.millrace.converter.avro.AvroSettings;
import io.millrace.converter.registry.Registry;
import java.io.Closeable;
import java.io.IOError;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;

/** Avro through a Confluent-compatible Schema Registry, under Confluent's setting names. */
public final class RegistryAvroConverter implements Converter, Versioned, Closeable {
  // Connect 3.9 drops a record whose retries have run out, even with errors.tolerance=none. A
  // worker whose converters are Closeable is 4.1 or later, and does not.
  private static final boolean CONNECT_MAY_RETRY =
      Closeable.class.isAssignableFrom(Converter.class);

  private @Nullable Configured configured;

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public ConfigDef config() {
    return Form.of(AvroSettings.definition());
  }

  @Override
  public void configure(Map<String, ?> settings, boolean isKey) {
    AvroSettings parsed = new AvroSettings(settings, isKey);
    Registry registry = parsed.registry();
    close();
    configured =
        new Configured(
            registry, new AvroEncoder(parsed, registry), new AvroDecoder(parsed, registry));
  }

  @Override
  public byte @Nullable [] fromConnectData(
      String topic, @Nullable Schema schema, @Nullable Object value) {
    return fromConnectData(topic, null, schema, value);
  }

  @Override
  public byte @Nullable [] fromConnectData(
      String topic, @Nullable Headers headers, @Nullable Schema schema, @Nullable Object value) {
    try {
      return value == null ? null : configured().encoder().encode(topic, headers, schema, value);
    } catch (RetriableException outage) {
      throw unlessLossy(outage);
    }
  }

  @Override
  public SchemaAndValue toConnectData(String topic, byte @Nullable [] record) {
    return toConnectData(topic, null, record);
  }

  @Override
  public SchemaAndValue toConnectData(
      String topic, @Nullable Headers headers, byte @Nullable [] record) {
    try {
      return record == null
          ? SchemaAndValue.NULL
          : configured().decoder().decode(topic, headers, record);
    } catch (RetriableException outage) {
      throw unlessLossy(outage);
    }
  }

  @Override
  public void close() {
    if (configured != null) {
      configured.registry().close();
    }
  }

  /** Only an {@link Error} fails the task whatever it tolerates. */
  private static RetriableException unlessLossy(RetriableException outage) {
    if (CONNECT_MAY_RETRY) {
      return outage;
    }
    throw new IOError(
        new ConnectException(
            outage.getMessage()
                + ". Before Connect 4.1 that fails the task; raise the converter's max.retries to wait longer"));
  }

  private Configured configured() {
    return requireNonNull(configured, "The converter is not configured");
  }

  private record Configured(Registry registry, AvroEncoder encoder, AvroDecoder decoder) {}
}
