package io.millrace.source.api;

import com.dynatrace.hash4j.hashing.Hashing;
import io.millrace.common.adapter.Api;
import io.millrace.common.adapter.ApiConnection;
import io.millrace.common.adapter.Manifest;
import io.millrace.common.adapter.Manifests;
import io.millrace.common.adapter.Read;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.config.Suggestions;
import io.millrace.common.expression.Template;
import io.millrace.common.expression.Variables;
import io.millrace.common.http.Reply;
import io.millrace.common.secret.Redactor;
import io.millrace.common.task.TaskServices;
import io.millrace.common.value.JsonReader;
import io.millrace.common.value.JsonWriter;
import io.millrace.source.task.Polling;
import io.millrace.source.task.Reader;
import io.millrace.source.task.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigValue;

/** The checked settings of an API source. */
final class ApiSource implements Source {
  private static final String ENDPOINTS = "endpoints";
  private static final String TOPIC = "topic";
  private static final String START = "start";
  private static final String FIELDS = "fields";

  private final Manifest manifest;
  private final Settings settings;
  private final Api api;
  private final Polling polling;
  private final List<Feed> feeds;
  private final JsonReader json;

  ApiSource(Map<String, String> given) {
    manifest = Manifests.of(given);
    Map<String, String> properties = new HashMap<>(checkedDefaults(manifest));
    properties.putAll(given);
    settings = new Settings(definition(), properties);
    api = new Api(manifest, settings, properties);
    polling = Polling.of(settings);
    feeds = endpoints().stream().map(this::feed).toList();
    json =
        String.valueOf(given.get("value.converter")).contains("FastJson")
            ? JsonReader.DECIMALS
            : JsonReader.DECIMALS_AS_TEXT;
    if (settings.text(START).isPresent()
        && feeds.stream().allMatch(feed -> feed.start().isEmpty())) {
      throw new SettingException(START, "needs an endpoint that has a cursor");
    }
    if (!settings.getList(FIELDS).isEmpty()
        && feeds.stream().noneMatch(feed -> feed.read().request().uses(FIELDS))) {
      throw new SettingException(FIELDS, "needs an endpoint whose request uses $fields");
    }
  }

  static ConfigDef definition() {
    return Polling.define(Api.define(new ConfigDef()))
        .define(
            ENDPOINTS,
            ConfigDef.Type.LIST,
            "",
            Importance.HIGH,
            "The endpoints to read. It may be left out where the manifest has only one.")
        .define(
            TOPIC,
            ConfigDef.Type.STRING,
            "{{ $adapter }}.{{ $endpoint }}",
            Importance.HIGH,
            "The topic, as a template with $adapter, $endpoint and $params.")
        .define(
            START,
            ConfigDef.Type.STRING,
            null,
            Importance.MEDIUM,
            "The first cursor value: an instant, a date, a number, or an age such as 30d.")
        .define(
            FIELDS, ConfigDef.Type.LIST, "", Importance.MEDIUM, "The fields to ask the API for.");
  }

  @Override
  public Polling polling() {
    return polling;
  }

  @Override
  public Redactor redactor() {
    return api.redactor();
  }

  @Override
  public int readerCount() {
    return feeds.size();
  }

  @Override
  public List<Reader> open(TaskServices task) {
    ApiConnection connection =
        api.connect(task, polling.patience().timeout(), "", task.id().count());
    List<Reader> readers = new ArrayList<>();
    for (Feed feed : task.id().share(feeds)) {
      readers.add(
          new ApiReader(
              feed,
              connection.client(
                  feed.home(),
                  feed.read().rules(),
                  feed.read().rate(),
                  response -> Reply.read(response, json)),
              task));
    }
    return readers;
  }

  private static Map<String, String> checkedDefaults(Manifest manifest) {
    ConfigDef definition = definition();
    Map<String, ConfigValue> values = definition.validateAll(manifest.defaults());
    for (String name : manifest.defaults().keySet()) {
      ConfigValue value = values.get(name);
      if (value == null || !value.errorMessages().isEmpty()) {
        throw new SettingException(
            Manifests.MANIFEST,
            "defaults."
                + name
                + ": "
                + (value == null
                    ? "unknown setting; " + Suggestions.hint(name, definition.names())
                    : value.errorMessages().get(0)));
      }
    }
    return manifest.defaults();
  }

  private List<String> endpoints() {
    Set<String> known = manifest.reads().keySet();
    List<String> named = settings.getList(ENDPOINTS).stream().distinct().toList();
    if (named.isEmpty() && known.size() > 1) {
      throw new SettingException(ENDPOINTS, "name one or more of " + String.join(", ", known));
    }
    return named.isEmpty() ? List.copyOf(known) : named;
  }

  private Feed feed(String endpoint) {
    Read read = manifest.reads().get(endpoint);
    if (read == null) {
      throw new SettingException(
          ENDPOINTS,
          "unknown endpoint '"
              + endpoint
              + "'; "
              + Suggestions.hint(endpoint, manifest.reads().keySet()));
    }
    List<String> fields = settings.getList(FIELDS);
    Variables variables =
        api.variables()
            .with(FIELDS, fields.isEmpty() ? null : fields)
            .with("from", null)
            .with("to", null);
    return new Feed(
        endpoint,
        read,
        SettingException.blame(Manifests.MANIFEST, () -> api.home(read.request())),
        variables,
        read.cursor().flatMap(cursor -> settings.parsed(START, cursor::parse)),
        partition(endpoint),
        topic(endpoint));
  }

  // Other parameters mean other records, which the old position would skip. They go in as a hash,
  // since a config provider may have supplied them.
  private Map<String, String> partition(String endpoint) {
    Map<String, String> partition =
        new TreeMap<>(Map.of("adapter", manifest.id(), "endpoint", endpoint));
    if (!api.identity().isEmpty()) {
      partition.put(
          "params",
          HexFormat.of()
              .toHexDigits(Hashing.komihash5_0().hashCharsToLong(JsonWriter.text(api.identity()))));
    }
    return partition;
  }

  private String topic(String endpoint) {
    Variables variables = api.variables().with("adapter", manifest.id()).with("endpoint", endpoint);
    return SettingException.blame(
        TOPIC,
        () ->
            Polling.topicName(
                Template.compile(
                        settings.text(TOPIC).orElse(""), Set.of("adapter", "endpoint", "params"))
                    .text(null, variables, UnaryOperator.identity())));
  }
}
