package io.millrace.cli.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.common.adapter.Manifest;
import io.millrace.common.adapter.Manifests;
import io.millrace.common.config.ConnectSettings;
import io.millrace.common.config.Node;
import io.millrace.common.config.Settings;
import io.millrace.common.config.Validation;
import io.millrace.common.secret.Redactor;
import io.millrace.common.task.Keyed;
import io.millrace.common.task.SourceKey;
import io.millrace.common.value.Values;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.connector.Connector;
import org.apache.kafka.connect.sink.SinkTask;

/** A connector as Connect's REST API takes it. */
public record ConnectorSpec(String name, Map<String, String> config) {
  public static final String CLASS = "connector.class";

  public static final String DEAD_LETTER_TOPIC = "errors.deadletterqueue.topic.name";

  /** Reads settings as YAML lets people write them: a list for commas, an object for its text. */
  public static Map<String, String> settings(Node node) {
    Map<String, String> settings = new LinkedHashMap<>();
    node.fields().forEach((name, value) -> settings.put(name, text(value)));
    settings.computeIfPresent(CLASS, (name, given) -> OwnConnectors.fullName(given));
    return settings;
  }

  private static String text(Node value) {
    if (!value.isPresent()) {
      throw value.error("has no value");
    }
    if (value.value() instanceof List<?> items
        && items.stream().noneMatch(item -> item instanceof Map)) {
      for (Node item : value.items()) {
        if (item.text().contains(",")) {
          throw item.error("has a comma, so Connect would read it as two items");
        }
      }
      return value.items().stream().map(Node::text).collect(joining(","));
    }
    return Values.text(requireNonNull(value.value()));
  }

  public String className() {
    return config.getOrDefault(CLASS, "");
  }

  boolean is(String simpleName) {
    return className().equals(simpleName)
        || (isMillrace() && className().endsWith("." + simpleName));
  }

  boolean isOn(String setting) {
    return ConnectSettings.has(config, setting, "true");
  }

  List<String> list(String setting) {
    return Settings.items(config.get(setting));
  }

  /** Empty for a connector that has none, and where only the worker can read it. */
  Optional<Manifest> manifest() {
    String named = className().replaceAll(".*\\.|(Source|Sink)Connector$", "");
    Map<String, String> settings = new HashMap<>(config);
    Manifests.BUILT_IN.stream()
        .filter(id -> isMillrace() && id.replace("-", "").equalsIgnoreCase(named))
        .forEach(id -> settings.put(Manifests.ADAPTER, id));
    return Manifests.find(settings);
  }

  /** That of a source. Of another maker's, nothing is known. */
  SourceKey key() {
    return plugin().orElse(null) instanceof Keyed source
        ? source.key(config)
        : SourceKey.unknown(false);
  }

  public boolean isMillrace() {
    return OwnConnectors.has(className());
  }

  /** A new instance of the connector, if it is one of Millrace's. */
  public Optional<Connector> plugin() {
    return OwnConnectors.create(className());
  }

  /** Whether this is one of Millrace's connectors, and has such a setting. */
  public boolean takes(String setting) {
    return OwnConnectors.settings(className()).containsKey(setting);
  }

  public Redactor redactor() {
    return Redactor.of(Secrets.of(new ConnectorSpec(name, References.resolveKnown(config))));
  }

  /** As a task on this machine would be given it. */
  public ConnectorSpec resolved() {
    return new ConnectorSpec(name, References.resolve(name, config)).with("name", name);
  }

  public boolean isOf(String link) {
    return link.equals(config.get(Validation.LINK));
  }

  public boolean isSink() {
    return config.containsKey(SinkTask.TOPICS_CONFIG)
        || config.containsKey(SinkTask.TOPICS_REGEX_CONFIG);
  }

  public boolean consumes(String topic) {
    String pattern = config.get(SinkTask.TOPICS_REGEX_CONFIG);
    return pattern == null ? list(SinkTask.TOPICS_CONFIG).contains(topic) : topic.matches(pattern);
  }

  /** A copy that has these settings, unless it has its own values for them. */
  public ConnectorSpec withDefaults(Map<String, String> defaults) {
    Map<String, String> merged = new LinkedHashMap<>(config);
    defaults.forEach(merged::putIfAbsent);
    return new ConnectorSpec(name, merged);
  }

  public ConnectorSpec with(String setting, String value) {
    Map<String, String> changed = new LinkedHashMap<>(config);
    changed.put(setting, value);
    return new ConnectorSpec(name, changed);
  }
}
