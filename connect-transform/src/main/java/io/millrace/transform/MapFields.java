package io.millrace.transform;

import io.millrace.common.config.Node;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Version;
import io.millrace.common.value.FieldPath;
import io.millrace.common.value.Members;
import io.millrace.common.value.Notices;
import io.millrace.common.value.Texts;
import io.millrace.common.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.jspecify.annotations.Nullable;

/** Builds a record's value from a mapping of target fields to rules. */
public abstract class MapFields<R extends ConnectRecord<R>>
    implements Transformation<R>, Versioned {
  private static final ConfigDef CONFIG =
      new ConfigDef()
          .define(
              "fields",
              ConfigDef.Type.STRING,
              ConfigDef.NO_DEFAULT_VALUE,
              (name, text) -> SettingException.blame(name, () -> rules(String.valueOf(text))),
              ConfigDef.Importance.HIGH,
              "The mapping, as YAML or JSON.")
          .define(
              "key",
              ConfigDef.Type.LIST,
              "",
              ConfigDef.Importance.MEDIUM,
              "Fields that become the key.")
          .define(
              "unmapped",
              ConfigDef.Type.STRING,
              "drop",
              ConfigDef.ValidString.in("drop", "keep"),
              ConfigDef.Importance.MEDIUM,
              "What becomes of fields that no rule reads.");

  private enum Step {
    TRIM,
    LOWERCASE
  }

  private record Rule(String target, FieldPath from, List<Step> steps) {
    @Nullable Object finish(@Nullable Object value) {
      for (Step step : steps) {
        if (value instanceof String text) {
          value = step == Step.TRIM ? Texts.trim(text) : text.toLowerCase(Locale.ROOT);
        }
      }
      return value;
    }
  }

  private List<Rule> rules = List.of();
  private List<String> key = List.of();
  private boolean keep;

  private static List<Rule> rules(String yaml) {
    List<Rule> rules = new ArrayList<>();
    Node.parse(yaml)
        .fields()
        .forEach(
            (target, rule) ->
                rules.add(
                    rule.value() instanceof Map
                        ? new Rule(
                            target,
                            rule.allow("from", "steps").get("from").as(FieldPath::parse),
                            rule.get("steps").items().stream()
                                .map(step -> step.choice(Step.class))
                                .toList())
                        : new Rule(target, rule.as(FieldPath::parse), List.of())));
    return rules;
  }

  @Override
  public void configure(Map<String, ?> settings) {
    AbstractConfig config = new AbstractConfig(CONFIG, settings, false);
    rules = rules(config.getString("fields"));
    key = config.getList("key");
    keep = config.getString("unmapped").equals("keep");
  }

  @Override
  public R apply(R record) {
    boolean tombstone = record.value() == null;
    if (Notices.isNotice(record) || (tombstone && (key.isEmpty() || record.key() == null))) {
      return record;
    }
    Object input = Values.plain(null, tombstone ? record.key() : record.value());
    Object kept = keep ? input : null;
    Map<String, @Nullable Object> mapped = new LinkedHashMap<>();
    for (Rule rule : rules) {
      kept = rule.from().removeFrom(kept);
      Object value = tombstone && !Members.isObject(input) ? input : rule.from().read(input);
      if (value != Members.ABSENT) {
        mapped.put(rule.target(), rule.finish(value));
      }
    }
    Map<String, @Nullable Object> value = new LinkedHashMap<>(Members.copy(kept));
    value.putAll(mapped);
    Map<String, @Nullable Object> newKey = new LinkedHashMap<>();
    key.forEach(name -> newKey.put(name, value.get(name)));
    return record.newRecord(
        record.topic(),
        record.kafkaPartition(),
        key.isEmpty() ? record.keySchema() : null,
        key.isEmpty() ? record.key() : newKey,
        null,
        tombstone ? null : value,
        record.timestamp());
  }

  @Override
  public ConfigDef config() {
    return CONFIG;
  }

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public void close() {}

  /** Maps the record's value. */
  public static final class Value<R extends ConnectRecord<R>> extends MapFields<R> {}
}
