package io.millrace.source.api;

import static java.util.Objects.requireNonNull;

import io.millrace.common.adapter.Api;
import io.millrace.common.adapter.Manifest;
import io.millrace.common.adapter.Manifests;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.config.Suggestions;
import io.millrace.source.task.Polling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigValue;

/** Turns an API source's settings into its feeds: endpoints, by accounts, by list parameters. */
final class ApiSettings {
  static final String CONCURRENCY = "concurrency";
  static final String ACCOUNT_PREFIX = "account.";

  private static final String ENDPOINTS = "endpoints";
  private static final String ACCOUNTS = "accounts";
  private static final int MOST_FEEDS = 10_000;
  private static final Pattern PER_ACCOUNT =
      Pattern.compile(
          "(auth|param|ssl|rate)\\..+|base\\.url|proxy\\.url|endpoints|topic|start|fields|filter");
  private static final ConfigDef DEFINITION = define();

  private ApiSettings() {}

  static ConfigDef definition() {
    return DEFINITION;
  }

  static ConfigDef define() {
    return Polling.define(Api.define(new ConfigDef()))
        .define(
            ENDPOINTS,
            ConfigDef.Type.LIST,
            "",
            Importance.HIGH,
            "The endpoints to read. It may be left out where the manifest has only one.")
        .define(
            Feed.TOPIC,
            ConfigDef.Type.STRING,
            "{{ $adapter }}.{{ $endpoint }}",
            Importance.HIGH,
            "The topic, as a template with $adapter, $endpoint, $account and $params.")
        .define(
            Feed.START,
            ConfigDef.Type.STRING,
            null,
            Importance.MEDIUM,
            "The first cursor value: an instant, a date, a number, or an age such as 30d.")
        .define(
            Selection.FIELDS,
            ConfigDef.Type.LIST,
            "",
            Importance.MEDIUM,
            "The fields to ask the API for, or to keep of each record.")
        .define(
            Selection.FILTER,
            ConfigDef.Type.STRING,
            null,
            Importance.MEDIUM,
            "The records to keep, as in {field: amount, op: '>=', value: 10}.")
        .define(
            ACCOUNTS,
            ConfigDef.Type.LIST,
            "",
            Importance.MEDIUM,
            "The ids of several accounts; each has its own settings under account.ID.")
        .define(
            CONCURRENCY,
            ConfigDef.Type.INT,
            32,
            ConfigDef.Range.between(1, 1024),
            Importance.LOW,
            "The most requests that a task has in flight.");
  }

  /** The user's settings on top of the manifest's {@code defaults}. */
  static Map<String, String> withDefaults(Manifest manifest, Map<String, String> given) {
    Map<String, ConfigValue> values = DEFINITION.validateAll(manifest.defaults());
    for (String name : manifest.defaults().keySet()) {
      ConfigValue value = values.get(name);
      if (value == null || !value.errorMessages().isEmpty()) {
        throw new SettingException(
            Manifests.MANIFEST,
            "defaults."
                + name
                + ": "
                + (value == null ? unknown(name) : value.errorMessages().get(0)));
      }
    }
    Map<String, String> properties = new HashMap<>(manifest.defaults());
    properties.putAll(given);
    return properties;
  }

  static List<Feed> feeds(Manifest manifest, Settings settings, Map<String, String> properties) {
    Map<String, String> common = new HashMap<>(properties);
    common.keySet().removeIf(name -> name.startsWith(ACCOUNT_PREFIX));
    List<Feed> feeds = new ArrayList<>();
    accounts(settings, properties)
        .forEach(
            (account, own) -> {
              Map<String, String> merged = new HashMap<>(common);
              merged.putAll(own);
              try {
                addFeeds(manifest, account, merged, feeds);
              } catch (SettingException e) {
                // A setting that is wrong or missing for this account alone is the account's.
                boolean isOwn =
                    !account.isEmpty()
                        && (own.containsKey(e.setting()) || !common.containsKey(e.setting()))
                        && PER_ACCOUNT.matcher(e.setting()).matches();
                throw isOwn
                    ? new SettingException(
                        ACCOUNT_PREFIX + account + "." + e.setting(),
                        String.valueOf(e.getMessage()).substring(e.setting().length() + 2))
                    : e;
              }
            });
    return feeds;
  }

  /** Each account's own settings; one account with an empty id where none are listed. */
  private static Map<String, Map<String, String>> accounts(
      Settings settings, Map<String, String> properties) {
    Map<String, Map<String, String>> accounts = new LinkedHashMap<>();
    for (String id : settings.getList(ACCOUNTS)) {
      if (!id.matches("[\\w-]+")) {
        throw new SettingException(
            ACCOUNTS, "'" + id + "' is not an id of letters, digits, dashes and underscores");
      }
      accounts.put(id, new HashMap<>());
    }
    Settings.under(ACCOUNT_PREFIX, properties)
        .forEach(
            (name, value) -> {
              String id = name.substring(0, Math.max(0, name.indexOf('.')));
              String setting = name.substring(name.indexOf('.') + 1);
              Map<String, String> own = accounts.get(id);
              if (own == null) {
                throw new SettingException(
                    ACCOUNT_PREFIX + name,
                    "accounts does not list '"
                        + id
                        + "'; "
                        + Suggestions.hint(id, accounts.keySet()));
              }
              boolean isKnown =
                  setting.startsWith("param.") || DEFINITION.names().contains(setting);
              if (!isKnown || !PER_ACCOUNT.matcher(setting).matches()) {
                throw new SettingException(
                    ACCOUNT_PREFIX + name,
                    isKnown
                        ? "holds for all accounts, and cannot be set for one"
                        : unknown(setting));
              }
              own.put(setting, value);
            });
    return accounts.isEmpty() ? Map.of("", Map.of()) : accounts;
  }

  private static void addFeeds(
      Manifest manifest, String account, Map<String, String> properties, List<Feed> feeds) {
    Settings settings = new Settings(DEFINITION, properties);
    List<String> endpoints = endpoints(manifest, settings);
    if (settings.text(Feed.START).isPresent()
        && !manifest.defaults().containsKey(Feed.START)
        && endpoints.stream()
            .allMatch(
                endpoint ->
                    requireNonNull(manifest.reads().get(endpoint)).cursor().isEmpty()
                        && Feed.lineage(manifest, endpoint).values().stream()
                            .noneMatch(Feed::needsStart))) {
      throw new SettingException(Feed.START, "needs an endpoint that has a cursor");
    }
    List<Map<String, String>> variants = List.of(properties);
    for (Map.Entry<String, Manifest.Param> param : manifest.params().entrySet()) {
      String name = "param." + param.getKey();
      Optional<String> items =
          Optional.ofNullable(properties.get(name)).or(param.getValue()::ifAbsent);
      if (param.getValue().list() && items.isPresent()) {
        variants =
            variants.stream()
                .flatMap(variant -> eachItem(variant, name, items.get()))
                .limit(MOST_FEEDS + 1L)
                .toList();
      }
    }
    if (feeds.size() + endpoints.size() * variants.size() > MOST_FEEDS) {
      throw new SettingException(
          ENDPOINTS,
          "endpoints, by accounts, by list parameters are past the limit of " + MOST_FEEDS);
    }
    for (String endpoint : endpoints) {
      variants.forEach(variant -> feeds.add(Feed.of(manifest, endpoint, account, variant)));
    }
  }

  private static Stream<Map<String, String>> eachItem(
      Map<String, String> properties, String name, String list) {
    List<String> items =
        Stream.of(list.split(",", -1))
            .map(String::strip)
            .filter(item -> !item.isEmpty())
            .distinct()
            .toList();
    if (items.isEmpty()) {
      throw new SettingException(name, "has no item");
    }
    return items.stream()
        .map(
            item -> {
              Map<String, String> variant = new HashMap<>(properties);
              variant.put(name, item);
              return variant;
            });
  }

  private static List<String> endpoints(Manifest manifest, Settings settings) {
    Set<String> known = manifest.reads().keySet();
    List<String> named = settings.getList(ENDPOINTS).stream().distinct().toList();
    if (named.isEmpty() && known.size() > 1) {
      throw new SettingException(ENDPOINTS, "name one or more of " + String.join(", ", known));
    }
    for (String endpoint : named) {
      if (!known.contains(endpoint)) {
        throw new SettingException(
            ENDPOINTS, "unknown endpoint '" + endpoint + "'; " + Suggestions.hint(endpoint, known));
      }
    }
    return named.isEmpty() ? List.copyOf(known) : named;
  }

  private static String unknown(String name) {
    return "unknown setting; " + Suggestions.hint(name, DEFINITION.names());
  }
}
