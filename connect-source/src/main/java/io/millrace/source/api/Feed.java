package io.millrace.source.api;

import static java.util.Objects.requireNonNull;

import io.millrace.common.adapter.Api;
import io.millrace.common.adapter.Manifest;
import io.millrace.common.adapter.Manifests;
import io.millrace.common.adapter.Read;
import io.millrace.common.config.SettingException;
import io.millrace.common.config.Settings;
import io.millrace.common.expression.Template;
import io.millrace.common.expression.Variables;
import io.millrace.common.value.Fingerprint;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * One source partition: an endpoint, for one account and one item of each list parameter.
 *
 * @param definition a fingerprint of the settings that decide what is made of a reply
 * @param account empty where the connector has only one
 */
record Feed(
    Manifest manifest,
    String endpoint,
    String account,
    Api api,
    Selection selection,
    Optional<Signals> signals,
    Optional<String> start,
    long definition,
    Map<String, String> partition,
    String topic) {
  static final String START = "start";
  static final String TOPIC = "topic";

  static Feed of(
      Manifest manifest, String endpoint, String account, Map<String, String> properties) {
    Settings settings = new Settings(ApiSettings.definition(), properties);
    Api api = new Api(manifest, settings, properties);
    Read read = requireNonNull(manifest.reads().get(endpoint));
    SettingException.blame(Manifests.MANIFEST, () -> api.home(read.exchange().request()));
    for (Read level : lineage(manifest, endpoint).values()) {
      if (level.equals(read) || needsStart(level)) {
        level.cursor().ifPresent(cursor -> settings.parsed(START, cursor::parse));
      }
      if (needsStart(level) && settings.text(START).isEmpty()) {
        throw new SettingException(
            START, "is required, as the API answers only for a limited range of time");
      }
    }
    Map<String, String> definition = new HashMap<>(properties);
    definition
        .keySet()
        .removeIf(name -> !name.matches("adapter.*|fields|filter|keywords|topic|record\\.format"));
    Variables variables =
        api.variables()
            .with("adapter", manifest.id())
            .with("endpoint", endpoint)
            .with("account", account);
    String topic =
        SettingException.blame(
            TOPIC,
            () ->
                Template.topic(
                    settings.text(TOPIC).orElse(""),
                    Set.of("adapter", "endpoint", "account", "params"),
                    variables));
    return new Feed(
        manifest,
        endpoint,
        account,
        api,
        Selection.of(settings, read),
        Signals.of(manifest, endpoint, settings, api),
        settings.text(START),
        Fingerprint.of(definition),
        partition(manifest, endpoint, account, api),
        topic);
  }

  /** An endpoint's read, and those of its parents, by name. */
  static Map<String, Read> lineage(Manifest manifest, String endpoint) {
    Read read = requireNonNull(manifest.reads().get(endpoint));
    Map<String, Read> reads = new LinkedHashMap<>(Map.of(endpoint, read));
    read.parent().ifPresent(parent -> reads.putAll(lineage(manifest, parent.endpoint())));
    return reads;
  }

  static boolean needsStart(Read read) {
    return read.cursor()
        .filter(cursor -> cursor.maxWindow().isPresent() && cursor.retention().isEmpty())
        .isPresent();
  }

  /** An old parent may have new children, so a parent begins at the start only if it has to. */
  Optional<BigDecimal> start(String name) {
    return name.equals(endpoint) || needsStart(read(name))
        ? read(name).cursor().flatMap(cursor -> start.map(cursor::parse))
        : Optional.empty();
  }

  Read read() {
    return read(endpoint);
  }

  Read read(String name) {
    return requireNonNull(manifest.reads().get(name));
  }

  // Other parameters mean other records, which the old position would skip. They go in as a
  // fingerprint, since a config provider may have supplied them.
  private static Map<String, String> partition(
      Manifest manifest, String endpoint, String account, Api api) {
    Map<String, String> partition =
        new TreeMap<>(Map.of("adapter", manifest.id(), "endpoint", endpoint));
    if (!account.isEmpty()) {
      partition.put("account", account);
    }
    if (!api.identity().isEmpty()) {
      partition.put("params", Fingerprint.hex(api.identity()));
    }
    return partition;
  }
}
