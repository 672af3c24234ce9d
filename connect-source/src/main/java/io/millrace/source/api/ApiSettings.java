package io.millrace.source.api;

import static java.util.Objects.requireNonNull;

import io.millrace.common.adapter.Accounts;
import io.millrace.common.adapter.Api;
import io.millrace.common.adapter.Manifest;
import io.millrace.common.adapter.Manifests;
import io.millrace.common.adapter.Params;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.config.Suggestions;
import io.millrace.source.task.ChangeDetection;
import io.millrace.source.task.Polling;
import io.millrace.source.task.Sieve;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigValue;

/** Turns an API source's settings into its feeds: endpoints, by accounts, by list parameters. */
final class ApiSettings {

  static final String ENDPOINTS = "endpoints";

  private static final int MOST_FEEDS = 10_000;
  private static final ConfigDef DEFINITION = define();

  private ApiSettings() {}

  static ConfigDef definition() {
    return DEFINITION;
  }

  static ConfigDef define() {
    return ChangeDetection.define(Polling.define(Api.define(new ConfigDef()), Signals.FORMAT))
        .define(
            ENDPOINTS,
            ConfigDef.Type.LIST,
            "",
            Importance.HIGH,
            "The endpoints to read. It may be left out where the manifest has only one, or a default.")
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
            Sieve.FIELDS,
            ConfigDef.Type.LIST,
            "",
            Importance.MEDIUM,
            "The fields to ask the API for, or to keep of each record.")
        .define(
            Sieve.FILTER,
            ConfigDef.Type.STRING,
            null,
            Importance.MEDIUM,
            "The records to keep, as in {field: amount, op: '>=', value: 10}.")
        .define(
            Signals.KEYWORDS,
            ConfigDef.Type.LIST,
            "",
            Importance.MEDIUM,
            "For record.format=signal: the words and phrases that matched_keywords looks for.");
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
    List<Feed> feeds = new ArrayList<>();
    new Accounts(DEFINITION, ENDPOINTS, Feed.TOPIC, Feed.START, Sieve.FIELDS, Sieve.FILTER)
        .forEach(settings, properties, (account, own) -> addFeeds(manifest, account, own, feeds));
    return feeds;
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
    // What is set for all accounts may be meant for the endpoints of another.
    if (account.isEmpty()) {
      Params.refuseUnused(manifest, endpoints, properties);
    }
    // Each feed would parse the list again.
    Map<String, String> withoutList = new HashMap<>(properties);
    withoutList.remove(ENDPOINTS);
    for (String endpoint : endpoints) {
      List<Map<String, String>> variants =
          variants(manifest, endpoint, Params.ofEndpoint(manifest, endpoint, withoutList));
      if (feeds.size() + variants.size() > MOST_FEEDS) {
        throw new SettingException(
            ENDPOINTS,
            "endpoints, by accounts, by list parameters are past the limit of " + MOST_FEEDS);
      }
      variants.forEach(variant -> feeds.add(Feed.of(manifest, endpoint, account, variant)));
    }
  }

  /** The settings once for each combination of the items of the endpoint's list parameters. */
  private static List<Map<String, String>> variants(
      Manifest manifest, String endpoint, Map<String, String> properties) {
    List<Map<String, String>> variants = List.of(properties);
    for (Map.Entry<String, Manifest.Param> param : manifest.params().entrySet()) {
      String name = Params.PREFIX + param.getKey();
      Optional<String> items =
          Optional.ofNullable(properties.get(name)).or(param.getValue()::ifAbsent);
      if (param.getValue().list() && param.getValue().isFor(endpoint) && items.isPresent()) {
        variants =
            variants.stream()
                .flatMap(variant -> eachItem(variant, name, items.get()))
                .limit(MOST_FEEDS + 1L)
                .toList();
      }
    }
    return variants;
  }

  private static Stream<Map<String, String>> eachItem(
      Map<String, String> properties, String name, String list) {
    List<String> items = Settings.items(list).stream().distinct().toList();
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
    if (known.isEmpty()) {
      throw new SettingException(ENDPOINTS, "the manifest has no endpoint with a read");
    }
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
