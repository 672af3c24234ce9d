package io.millrace.cli.job;

import io.millrace.common.config.Node;
import io.millrace.common.task.SourceKey;
import io.millrace.common.value.JsonWriter;
import io.millrace.converter.FastJsonConverter;
import io.millrace.sink.change.Changes;
import io.millrace.transform.mapping.Mapping;
import io.millrace.transform.mapping.Unmapped;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What follows for a link from its sources' keys: their converter, and what becomes of deletes. */
final class LinkKeys {
  private static final String CONVERTER = "key.converter";

  private LinkKeys() {}

  static List<ConnectorSpec> apply(Node link, List<ConnectorSpec> connectors) {
    List<ConnectorSpec> sources =
        connectors.stream().filter(connector -> !connector.isSink()).toList();
    List<SourceKey> keys = sources.stream().map(ConnectorSpec::key).toList();
    List<SourceKey> deleting = keys.stream().filter(SourceKey::deletes).toList();
    // As text, an object could not be read back.
    boolean needsJson =
        keys.stream().anyMatch(SourceKey::isObject)
            && Stream.concat(
                    link.get("source").items().stream(), Stream.of(link.get("destination")))
                .noneMatch(end -> end.get(CONVERTER).isPresent());
    List<ConnectorSpec> settled = new ArrayList<>();
    for (ConnectorSpec given : connectors) {
      ConnectorSpec connector =
          needsJson
              ? given
                  .with(CONVERTER, FastJsonConverter.class.getName())
                  .withDefaults(Map.of(CONVERTER + ".schemas.enable", "false"))
              : given;
      if (!deleting.isEmpty() && connector.takes(Changes.DELETE_ENABLED)) {
        connector = connector.withDefaults(Map.of(Changes.DELETE_ENABLED, "true"));
      }
      settled.add(
          isCopy(link, sources, connector)
              ? connector.withDefaults(Map.of("insert.mode", "replace"))
              : connector);
    }
    Optional<ConnectorSpec> sink = settled.stream().filter(ConnectorSpec::isSink).findFirst();
    if (sink.map(LinkKeys::appliesDeletes).orElse(true)) {
      deleting.forEach(key -> checkDerivable(link, sink, key));
    }
    return settled;
  }

  /** Where whole documents go from MongoDB to MongoDB, a field that is removed must go too. */
  private static boolean isCopy(Node link, List<ConnectorSpec> sources, ConnectorSpec sink) {
    return sink.is("MongoCollectionSinkConnector")
        && !link.get("mapping").isPresent()
        && !link.get("transforms").isPresent()
        && sources.size() == 1
        && sources.get(0).is("MongoCollectionSourceConnector")
        && sources.get(0).list("fields").isEmpty();
  }

  private static boolean appliesDeletes(ConnectorSpec sink) {
    return sink.isOn(Changes.DELETE_ENABLED)
        || sink.config().containsKey("delete.set")
        || sink.manifest()
            .flatMap(manifest -> manifest.chosen(manifest.writes(), "endpoint", sink.config()))
            .filter(ways -> !ways.deletes().isEmpty())
            .isPresent();
  }

  private static void checkDerivable(Node link, Optional<ConnectorSpec> sink, SourceKey source) {
    List<String> own = link.get("key").items().stream().map(Node::text).toList();
    List<String> key = own.isEmpty() ? sink.map(spec -> spec.list("pk.fields")).orElse(own) : own;
    if (key.isEmpty()) {
      return;
    }
    Node blamed = own.isEmpty() ? link.get("destination").get("pk.fields") : link.get("key");
    Optional<List<String>> inputs;
    try {
      inputs =
          link.get("mapping").isPresent()
              ? Mapping.parse(JsonWriter.text(link.get("mapping").value()), Unmapped.DROP)
                  .key(key)
                  .inputs(!source.isObject())
              : Optional.of(key);
    } catch (IllegalArgumentException reportedByValidation) {
      return;
    }
    // A key that reads no field is made of the record's own key, or of constants.
    if (inputs.filter(fields -> fields.isEmpty() || source.consistsOf(fields)).isEmpty()) {
      throw blamed.error(
          "a delete carries only the source's key ("
              + source
              + "), and "
              + String.join(", ", key)
              + " cannot be derived from that. Take the key from there"
              + (sink.filter(spec -> spec.takes(Changes.DELETE_ENABLED)).isPresent()
                  ? ", or pass over deletes with "
                      + Changes.DELETE_ENABLED
                      + ": false in the destination"
                  : ""));
    }
  }
}
