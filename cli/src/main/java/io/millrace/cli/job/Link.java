package io.millrace.cli.job;

import io.millrace.common.adapter.Manifests;
import io.millrace.common.config.Node;
import io.millrace.common.config.TopicNames;
import io.millrace.common.config.Validation;
import io.millrace.converter.FastJsonConverter;
import io.millrace.source.task.Polling;
import io.millrace.source.webhook.WebhookSourceConnector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.connect.sink.SinkTask;

/** Turns a link into connectors. A link has no behaviour of its own. */
public final class Link {
  private static final int FORMAT = 1;
  private static final String TOPIC = "topic";
  private static final String NAME = "name";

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
  // Each sender waits for the producer.
  private static final Map<String, String> WEBHOOK_DEFAULTS =
      Map.of("producer.override.linger.ms", "0");
  private static final Map<String, String> SINK_DEFAULTS =
      Map.of(
          "consumer.override.max.poll.records", "2000",
          "consumer.override.isolation.level", "read_committed");

  private Link() {}

  public static Job parse(Node root) {
    root.checkVersion(FORMAT);
    root.allow(
        "version",
        NAME,
        "use",
        "source",
        "mapping",
        "key",
        "transforms",
        "destination",
        "errors",
        "schedule");
    String name = root.get(NAME).as(TopicNames::checked);
    List<Node> sources = root.get("source").required().items();
    Node destination = root.get("destination").required();
    String topic = topic(root).orElse(name);
    if (root.get("errors").optional(Node::text).filter(topic::equals).isPresent()) {
      throw root.get("errors").error("is the link's own topic; name another");
    }
    for (String setting : List.of(SinkTask.TOPICS_CONFIG, SinkTask.TOPICS_REGEX_CONFIG)) {
      if (destination.get(setting).isPresent()) {
        throw destination
            .get(setting)
            .error("a link's sink reads the link's topic; name that as the source's topic");
      }
    }
    boolean readsTopic = sources.size() == 1 && isTopic(sources.get(0));
    List<ConnectorSpec> connectors = new ArrayList<>();
    if (!readsTopic) {
      for (ConnectorSpec reader : readers(name, root)) {
        ConnectorSpec sending = reader.with(TOPIC, topic);
        connectors.add(isTopic(destination) ? LinkTransforms.apply(root, sending) : sending);
      }
    } else if (root.get("schedule").isPresent()) {
      throw root.get("schedule")
          .error("needs a source connector; a topic is read as records arrive");
    }
    if (!isTopic(destination)) {
      ConnectorSpec writer =
          connector(name + "-sink", destination)
              .withDefaults(SINK_DEFAULTS)
              .with(SinkTask.TOPICS_CONFIG, topic);
      connectors.add(withErrors(LinkTransforms.apply(root, writer), root.get("errors")));
    } else if (readsTopic) {
      throw destination.error("a topic as the destination needs a source connector");
    }
    return new Job(
        name,
        LinkSchemas.apply(root, LinkKeys.apply(root, connectors)).stream()
            .map(connector -> connector.with(Validation.LINK, name))
            .toList());
  }

  /** The topic that the link's ends name, if any does. */
  private static Optional<String> topic(Node root) {
    List<Node> named =
        Stream.concat(root.get("source").items().stream(), Stream.of(root.get("destination")))
            .map(end -> end.get(TOPIC))
            .filter(Node::isPresent)
            .toList();
    for (Node other : named) {
      if (!other.text().equals(named.get(0).text())) {
        throw other.error("a link has one topic, and " + named.get(0).path() + " names another");
      }
    }
    return named.stream().findFirst().map(given -> given.as(TopicNames::checked));
  }

  private static List<ConnectorSpec> readers(String link, Node root) {
    Node source = root.get("source");
    if (source.items().isEmpty()) {
      throw source.error("is an empty list");
    }
    Map<String, ConnectorSpec> readers = new LinkedHashMap<>();
    for (Node item : source.items()) {
      checkOneTopic(item);
      // Positions are stored by name, so a name must not depend on the order of the list.
      String name = link + (source.value() instanceof List ? "-" + label(item) : "") + "-source";
      ConnectorSpec reader = connector(name, item);
      reader =
          reader
              .withDefaults(
                  reader.className().equals(WebhookSourceConnector.class.getName())
                      ? WEBHOOK_DEFAULTS
                      : Map.of())
              .withDefaults(SOURCE_DEFAULTS);
      if (root.get("schedule").isPresent()) {
        reader = reader.withDefaults(Map.of(Polling.SCHEDULE, root.get("schedule").text()));
      }
      if (root.get("errors").isPresent() && reader.takes(Polling.ERRORS_TOPIC)) {
        reader =
            reader.withDefaults(
                Map.of(Polling.ERRORS_TOPIC, root.get("errors").as(TopicNames::checked)));
      }
      if (readers.put(name, reader) != null) {
        throw item.error("is a second " + label(item) + " source; give each a name");
      }
    }
    return List.copyOf(readers.values());
  }

  private static String label(Node source) {
    return Stream.of(NAME, Manifests.ADAPTER)
        .map(source::get)
        .filter(Node::isPresent)
        .findFirst()
        .map(given -> given.as(TopicNames::checked))
        .orElseGet(
            () ->
                source
                    .get(ConnectorSpec.CLASS)
                    .required()
                    .text()
                    .replaceAll(".*\\.|(Source)?Connector$", "")
                    .toLowerCase(Locale.ROOT));
  }

  private static void checkOneTopic(Node source) {
    ConnectorSpec.settings(source)
        .forEach(
            (setting, value) -> {
              if (setting.matches("account\\.[^.]+\\.(topic|endpoints)")
                  || (setting.equals("tables") && value.matches("(?s).*[,*].*"))
                  || (setting.matches("endpoints|collections") && value.contains(","))) {
                throw source
                    .get(setting)
                    .error(
                        "a link has one topic and one mapping, so it reads one endpoint into that topic");
              }
            });
  }

  private static boolean isTopic(Node end) {
    return end.fields().keySet().equals(Set.of(TOPIC));
  }

  private static ConnectorSpec connector(String name, Node end) {
    end.get(ConnectorSpec.CLASS).required();
    Map<String, String> settings = ConnectorSpec.settings(end);
    settings.remove(NAME);
    ConnectorSpec connector = new ConnectorSpec(name, settings);
    // Another converter has other settings.
    Map<String, String> schemaless =
        end.get("value.converter").isPresent()
            ? Map.of()
            : Map.of("value.converter.schemas.enable", "false");
    return connector.withDefaults(CONVERTERS).withDefaults(schemaless);
  }

  private static ConnectorSpec withErrors(ConnectorSpec sink, Node errors) {
    if (!errors.isPresent()) {
      return sink;
    }
    return sink.with("errors.tolerance", "all")
        .with(ConnectorSpec.DEAD_LETTER_TOPIC, errors.as(TopicNames::checked))
        .withDefaults(
            Map.of(
                "errors.deadletterqueue.topic.replication.factor",
                "-1",
                "errors.deadletterqueue.context.headers.enable",
                "true"));
  }
}
