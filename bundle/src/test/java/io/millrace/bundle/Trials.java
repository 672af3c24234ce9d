package io.millrace.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Connectors that have secrets, and are bound to get into trouble. */
final class Trials {
  /** Every topic of a trial begins with this. */
  static final String TOPICS = "secrets.";

  static final String REDACTED = ".*\\[redacted]";
  static final String INPUT = TOPICS + "input";
  static final String OUTPUT = TOPICS + "output";

  private static final Pattern PLACEHOLDER = Pattern.compile("\\b(SECRET|ENCODED|API|NAME)\\b");

  private static final String OF_ALL =
      """
      key.converter=org.apache.kafka.connect.storage.StringConverter
      value.converter=io.millrace.converter.FastJsonConverter
      value.converter.schemas.enable=false
      errors.log.enable=true
      retry.attempts=2
      retry.backoff.ms=1
      timeout.ms=10000
      """;

  private final List<Trial> all = new ArrayList<>();
  private final Markers markers;
  private final String api;

  /**
   * One connector. Its {@code signs} are patterns that show that it has met its trouble: in the
   * reply to its creation, its status, or a record that names it.
   */
  record Trial(String name, Map<String, String> config, List<String> signs) {
    String connector() {
      return config.get("connector.class");
    }
  }

  Trials(Markers markers, String api) {
    this.markers = markers;
    this.api = api;
  }

  /**
   * Adds a connector, whose settings are a line each; a later one wins. SECRET stands for a new
   * marker from the config provider, ENCODED for one as a URL holds it, API for the server's
   * address and NAME for the connector's name.
   */
  Trial add(String name, String connector, String settings, String... signs) {
    Map<String, String> config = new TreeMap<>();
    String own =
        connector.contains("Sink")
            ? "topics=" + INPUT
            : "topic="
                + OUTPUT
                + (connector.startsWith("Webhook") ? "" : "\nheartbeat.topic=" + OUTPUT);
    Stream.of(OF_ALL, "connector.class=" + connector + "Connector", own, settings)
        .flatMap(String::lines)
        .filter(line -> !line.isEmpty())
        .map(line -> line.split("=", 2))
        .forEach(pair -> config.put(pair[0], fill(name, pair[1])));
    all.add(new Trial(name, config, List.of(signs)));
    return all.get(all.size() - 1);
  }

  String fill(String name, String text) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(
            word ->
                Matcher.quoteReplacement(
                    switch (word.group()) {
                      case "SECRET" -> markers.provided(markers.next());
                      case "ENCODED" -> markers.provided(URLEncoder.encode(markers.next(), UTF_8));
                      case "API" -> api;
                      default -> name;
                    }));
  }

  String withLogin(String url) {
    return fill("", url).replace("//", "//me:ENCODED@");
  }

  /** The settings with which a sink gives up a record to the dead-letter queue. */
  static String deadLetters() {
    return """
        errors.tolerance=all
        errors.deadletterqueue.topic.name=%s
        errors.deadletterqueue.context.headers.enable=true
        """
        .formatted(OUTPUT);
  }

  static String stateTopic() {
    return "kafka.bootstrap.servers=%s\nstate.topic=%sstate\nstate.secret=SECRET\n"
        .formatted(Stack.BROKER.address(), TOPICS);
  }

  List<Trial> all() {
    return List.copyOf(all);
  }
}
