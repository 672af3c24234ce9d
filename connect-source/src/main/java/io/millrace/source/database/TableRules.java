package io.millrace.source.database;

import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.filter.Filter;
import io.millrace.common.sql.settings.TableTopics;
import io.millrace.source.task.ChangeDetection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** The settings that each table may have of its own. */
record TableRules(
    TableTopics topics,
    Optional<CursorRules> cursor,
    List<String> key,
    List<String> fields,
    Optional<Filter> filter,
    List<Sort> sort,
    Optional<ChangeDetection> changes) {
  static final String KIND = "table";
  static final String KEY = "key.columns";
  static final String FIELDS = "fields";
  static final String FILTER = "filter";
  static final String SORT = "sort";

  /** One column to sort by. */
  record Sort(String column, boolean descends) {
    private static final Pattern FORM = Pattern.compile("(?is)(.*\\S)\\s+(?:asc|(desc))");

    static Sort parse(String text) {
      Matcher parts = FORM.matcher(text);
      return parts.matches()
          ? new Sort(parts.group(1), parts.group(2) != null)
          : new Sort(text, false);
    }
  }

  static ConfigDef define(ConfigDef definition) {
    return CursorRules.define(definition)
        .define(
            TableTopics.SETTING,
            ConfigDef.Type.STRING,
            TableTopics.DEFAULT,
            Importance.HIGH,
            "The topic, as a template with $table, $schema and $name.")
        .define(
            KEY,
            ConfigDef.Type.LIST,
            "",
            Importance.MEDIUM,
            "The columns of a record's key; by default the primary key.")
        .define(
            FIELDS,
            ConfigDef.Type.LIST,
            "",
            Importance.MEDIUM,
            "The columns to read; by default all.")
        .define(
            FILTER,
            ConfigDef.Type.STRING,
            null,
            Importance.MEDIUM,
            "A condition that the database applies: {field: amount, op: '>=', value: 10}")
        .define(
            SORT,
            ConfigDef.Type.LIST,
            "",
            Importance.LOW,
            "The order of a full read: amount desc, id");
  }

  static TableRules of(Settings settings, Map<String, String> properties) {
    TableRules rules =
        new TableRules(
            settings
                .parsed(TableTopics.SETTING, TableTopics::new)
                .orElseGet(() -> new TableTopics(TableTopics.DEFAULT)),
            CursorRules.of(settings),
            settings.getList(KEY),
            settings.getList(FIELDS),
            settings.parsed(FILTER, Filter::parse),
            settings.getList(SORT).stream().map(Sort::parse).toList(),
            ChangeDetection.of(settings, properties));
    if (rules.cursor.isPresent() && !rules.sort.isEmpty()) {
      throw new SettingException(
          SORT, "does not go with " + CursorRules.COLUMN + ", which sets the order");
    }
    if (rules.cursor.isPresent() && rules.changes.isPresent()) {
      throw new SettingException(
          rules.changes.get().setting(),
          "needs full reads, and so does not go with " + CursorRules.COLUMN);
    }
    return rules;
  }

  Optional<String> whyNotExactlyOnce(boolean hasFence) {
    if (cursor.isEmpty()) {
      return Optional.of(
          "needs " + CursorRules.COLUMN + ": a full read sends every row on each run");
    }
    if (cursor.get().forgoesLookback() || (hasFence && cursor.get().lookback().isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(
        "the lookback repeats rows after a restart. If the cursor rises in the order of commits, set "
            + CursorRules.LOOKBACK
            + "=0");
  }
}
