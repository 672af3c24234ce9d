package io.millrace.cli;

import io.millrace.common.config.Node;
import io.millrace.common.value.JsonWriter;
import io.millrace.converter.FastJsonConverter;
import io.millrace.source.task.Polling;
import io.millrace.transform.MapFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.sink.SinkTask;

/** Turns a link into connectors. A link has no behaviour of its own. */
final class Link {
  private static final int FORMAT = 1;
  private static final String TOPIC = "topic";
  private static final String MAPPING = "transforms.mapping.";

  private static final Map<String, String> CONVERTERS =
      Map.of(
          "key.converter", "org.apache.kafka.connect.storage.StringConverter",
          "value.converter", FastJsonConverter.class.getName(),
          // Otherwise a converter that waits out an outage would lose or dead-letter its record.
          "errors.retry.timeout", "-1");

  // The clients' own batch sizes would halve the throughput.
  private static final Map<String, String> SOURCE_DEFAULTS =
      Map.of(
          "producer.override.batch.size", "524288",
          "producer.override.linger.ms", "20",
          "topic.creation.default.partitions", "-1",
          "topic.creation.default.replication.factor", "-1");
  private static final Map<String, String> SINK_DEFAULTS =
      Map.of(
          "consumer.override.max.poll.records", "2000",
          "consumer.override.isolation.level", "read_committed");

  private Link() {}

  static Job parse(Node root) {
    root.checkVersion(FORMAT);
    root.allow("version", "name", "source", "mapping", "key", "destination", "errors", "schedule");
    String name = root.get("name").as(Polling::topicName);
    Node source = required(root.get("source"));
    Node destination = required(root.get("destination"));
    String topic =
        Stream.of(source, destination)
            .map(end -> end.get(TOPIC))
            .filter(Node::isPresent)
            .findFirst()
            .map(given -> given.as(Polling::topicName))
            .orElse(name);
    List<ConnectorSpec> connectors = new ArrayList<>();
    if (!isTopic(source)) {
      checkOneTopic(source);
      ConnectorSpec reader =
          connector(name + "-source", source).withDefaults(SOURCE_DEFAULTS).with(TOPIC, topic);
      reader =
          reader.withDefaults(
              root.get("schedule")
                  .optional(cron -> Map.of(Polling.SCHEDULE, cron.text()))
                  .orElse(Map.of()));
      connectors.add(isTopic(destination) ? mapped(reader, root) : reader);
    } else if (root.get("schedule").isPresent()) {
      throw root.get("schedule")
          .error("needs a source connector; a topic is read as records arrive");
    }
    if (!isTopic(destination)) {
      ConnectorSpec writer =
          connector(name + "-sink", destination)
              .withDefaults(SINK_DEFAULTS)
              .with(SinkTask.TOPICS_CONFIG, topic);
      connectors.add(withErrors(mapped(writer, root), root.get("errors")));
    } else if (isTopic(source)
        || root.get("errors").isPresent()
        || !destination.get(TOPIC).text().equals(topic)) {
      throw destination.error(
          "a topic as the destination needs a source connector without a topic of its own, and takes no errors");
    }
    return new Job(name, connectors);
  }

  private static void checkOneTopic(Node source) {
    ConnectorSpec.settings(source)
        .forEach(
            (setting, value) -> {
              if (setting.matches("account\\.[^.]+\\.(topic|endpoints)")
                  || (setting.equals("endpoints") && value.contains(","))) {
                throw source
                    .get(setting)
                    .error(
                        "a link has one topic and one mapping, so it reads one endpoint into that topic");
              }
            });
  }

  private static Node required(Node node) {
    if (!node.isPresent()) {
      throw node.error("is required");
    }
    return node;
  }

  private static boolean isTopic(Node end) {
    return end.fields().keySet().equals(Set.of(TOPIC));
  }

  private static ConnectorSpec connector(String name, Node end) {
    required(end.get(ConnectorSpec.CLASS));
    ConnectorSpec connector = new ConnectorSpec(name, ConnectorSpec.settings(end));
    // Another converter has other settings.
    Map<String, String> schemaless =
        end.get("value.converter").isPresent()
            ? Map.of()
            : Map.of("value.converter.schemas.enable", "false");
    return connector.withDefaults(CONVERTERS).withDefaults(schemaless);
  }

  private static ConnectorSpec mapped(ConnectorSpec connector, Node root) {
    Node mapping = root.get("mapping");
    List<String> key = root.get("key").items().stream().map(Node::text).toList();
    if (!mapping.isPresent() && key.isEmpty()) {
      return connector;
    }
    Object fields =
        mapping.isPresent()
            ? mapping.value()
            : key.stream().distinct().collect(Collectors.toMap(field -> field, field -> field));
    String others = connector.config().getOrDefault("transforms", "");
    return connector
        .with("transforms", others.isBlank() ? "mapping" : "mapping," + others)
        .with(MAPPING + "type", MapFields.Value.class.getName())
        .with(MAPPING + "fields", JsonWriter.text(fields))
        .with(MAPPING + "key", String.join(",", key))
        .withDefaults(Map.of(MAPPING + "unmapped", mapping.isPresent() ? "drop" : "keep"));
  }

  private static ConnectorSpec withErrors(ConnectorSpec sink, Node errors) {
    if (!errors.isPresent()) {
      return sink;
    }
    return sink.with("errors.tolerance", "all")
        .with(ConnectorSpec.DEAD_LETTER_TOPIC, errors.as(Polling::topicName))
        .withDefaults(
            Map.of(
                "errors.deadletterqueue.topic.replication.factor",
                "-1",
                "errors.deadletterqueue.context.headers.enable",
                "true"));
  }
}
