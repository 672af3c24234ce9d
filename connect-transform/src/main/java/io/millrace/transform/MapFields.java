package io.millrace.transform;

import io.millrace.common.config.Form;
import io.millrace.common.config.SettingException;
import io.millrace.transform.mapping.Decimals;
import io.millrace.transform.mapping.Mapper;
import io.millrace.transform.mapping.Mapping;
import io.millrace.transform.mapping.Unmapped;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/** Builds a record's value or key from a mapping of target fields to rules. */
public abstract class MapFields<R extends ConnectRecord<R>> extends RecordTransform<R> {
  private static final String FIELDS = "fields";
  private static final String UNMAPPED = "unmapped";
  private static final String DECIMALS = "decimals";
  private static final String KEY = "key";
  private static final String HASH_SECRET = "hash.secret";

  MapFields() {
    super("MapFields");
  }

  @Override
  public ConfigDef config() {
    return Form.titled(
        "Mapping",
        new ConfigDef()
            .define(
                FIELDS,
                ConfigDef.Type.STRING,
                ConfigDef.NO_DEFAULT_VALUE,
                Settings.parsedBy(yaml -> Mapping.parse(yaml, Unmapped.DROP)),
                Importance.HIGH,
                "The mapping as YAML or JSON: each target field with its source, steps and type.")
            .define(
                UNMAPPED,
                ConfigDef.Type.STRING,
                "drop",
                Settings.oneOf(Unmapped.class),
                Importance.MEDIUM,
                "Whether to drop or keep the fields that no rule reads.")
            .define(
                DECIMALS,
                ConfigDef.Type.STRING,
                "auto",
                Settings.oneOf(Decimals.class),
                Importance.LOW,
                "The form of a decimal where there is no schema: decimal (a BigDecimal), number (a long or"
                    + " double where that is exact, else text), text, or auto (decimal in a sink, number in a source).")
            .define(
                HASH_SECRET,
                ConfigDef.Type.PASSWORD,
                null,
                MapFields::checkSecret,
                Importance.LOW,
                "With it, each hash step gives an HMAC."));
  }

  // One that failed to arrive must not quietly become a hash that anyone can compute.
  private static void checkSecret(String name, @Nullable Object value) {
    if (value instanceof Password secret && secret.value().matches("|\\$\\{.*}")) {
      throw new SettingException(name, "is empty, or a reference that has no value");
    }
  }

  private static Mapping mapping(Settings settings) {
    return Mapping.parse(settings.text(FIELDS), settings.choice(UNMAPPED, Unmapped.class));
  }

  /** Maps the record's value, and can make its key from the mapped fields. */
  public static final class Value<R extends ConnectRecord<R>> extends MapFields<R> {
    @Override
    public ConfigDef config() {
      return Form.titled(
          "Mapping",
          super.config()
              .define(
                  KEY,
                  ConfigDef.Type.LIST,
                  "",
                  Importance.MEDIUM,
                  "The mapped fields that become the record's key.",
                  null,
                  -1,
                  ConfigDef.Width.NONE,
                  KEY,
                  new KeyCheck()));
    }

    @Override
    Operation<R> compile(Settings settings) {
      Mapping mapping = mapping(settings);
      Decimals decimals = settings.choice(DECIMALS, Decimals.class);
      List<String> keyFields = settings.list(KEY);
      Optional<Password> secret = settings.secret(HASH_SECRET);
      Mapper values = Mapper.of(mapping, decimals, secret);
      Mapper keys =
          keyFields.isEmpty()
              ? null
              : Mapper.ofKey(
                  SettingException.blame(KEY, () -> mapping.key(keyFields)), decimals, secret);
      return record -> {
        Object value = record.value();
        if (value == null) {
          return keys == null || record.key() == null
              ? record
              : with(record, keys.mapTombstone(record), null);
        }
        SchemaAndValue mapped = values.map(record, record.valueSchema(), value);
        return with(
            record, keys == null ? null : keys.map(record, record.valueSchema(), value), mapped);
      };
    }
  }

  /** Maps the record's key. */
  public static final class Key<R extends ConnectRecord<R>> extends MapFields<R> {
    @Override
    Operation<R> compile(Settings settings) {
      Mapper keys =
          Mapper.of(
              mapping(settings),
              settings.choice(DECIMALS, Decimals.class),
              settings.secret(HASH_SECRET));
      return record ->
          record.key() == null
              ? record
              : with(record, keys.map(record, record.keySchema(), record.key()), null);
    }
  }

  /** A validator sees one setting alone; a recommender sees them all, and its errors count too. */
  private static final class KeyCheck implements ConfigDef.Recommender {
    @Override
    public List<Object> validValues(String name, Map<String, Object> settings) {
      boolean keeps = "keep".equalsIgnoreCase(String.valueOf(settings.get(UNMAPPED)));
      Mapping mapping;
      try {
        mapping =
            Mapping.parse(
                Objects.toString(settings.get(FIELDS), ""), keeps ? Unmapped.KEEP : Unmapped.DROP);
      } catch (IllegalArgumentException e) {
        // Reported against the mapping itself.
        return List.of();
      }
      SettingException.blame(name, () -> mapping.key(Settings.texts(settings.get(KEY))));
      return List.of();
    }

    @Override
    public boolean visible(String name, Map<String, Object> settings) {
      return true;
    }
  }
}
