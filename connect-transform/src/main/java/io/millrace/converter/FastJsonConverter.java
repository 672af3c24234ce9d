package io.millrace.converter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Version;
import io.millrace.common.value.JsonReader;
import io.millrace.common.value.JsonWriter;
import io.millrace.common.value.Values;
import java.io.IOException;
import java.util.Map;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;

/** Converts between JSON and schemaless Connect data, and changes no number's value. */
public final class FastJsonConverter implements Converter, Versioned {
  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public void configure(Map<String, ?> settings, boolean isKey) {
    if (!"false".equals(String.valueOf(settings.get("schemas.enable")))) {
      throw new SettingException("schemas.enable", "must be false");
    }
  }

  @Override
  public byte @Nullable [] fromConnectData(
      String topic, @Nullable Schema schema, @Nullable Object value) {
    return value == null ? null : JsonWriter.text(Values.plain(schema, value)).getBytes(UTF_8);
  }

  @Override
  public SchemaAndValue toConnectData(String topic, byte @Nullable [] json) {
    try {
      return new SchemaAndValue(null, json == null ? null : JsonReader.DECIMALS.read(json));
    } catch (IOException e) {
      throw new DataException("Cannot read JSON: " + e.getMessage(), e);
    }
  }
}
