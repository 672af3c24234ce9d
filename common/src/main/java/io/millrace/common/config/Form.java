package io.millrace.common.config;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;

/**
 * Lays out a plugin's settings for Connect's user interfaces: groups, order, labels and choices.
 */
public final class Form {
  /** The group of what is particular to a plugin. */
  private static final String GENERAL = "General";

  // A setting means the same in every plugin, so its name says where it belongs. The first match
  // wins, unless the definition names a group itself.
  private static final List<Group> GROUPS =
      List.of(
          new Group("Connection", "connection\\..*|schema\\.registry\\.url"),
          new Group("API", "adapter.*|endpoints?|base\\.url|accounts"),
          new Group("Parameters", "param\\..*"),
          new Group("Credentials", "(.*\\.)?auth\\..*"),
          new Group(
              "Listener",
              "host|port|path|public\\.url|max\\.body\\.bytes|(read|ack)\\.timeout\\.ms"),
          new Group("Signature", "secret.*|signature\\..*"),
          new Group("Cursor", "cursor\\..*|start"),
          new Group("Selection", "fields|filter|sort"),
          new Group(
              "Runs", "poll\\..*|schedule.*|limit|on\\.gap|errors\\.topic|heartbeat\\..*|run\\.id"),
          new Group("Change detection", "changes\\.only|deletes\\..*"),
          new Group("Pace", "rate\\..*|concurrency"),
          new Group("Retries", "(http\\..*)?timeout\\.ms|(max\\.)?retr(y|ies).*"),
          new Group("State", "kafka\\..*|state\\..*"),
          new Group("Proxy", "proxy\\..*"),
          new Group("Listener TLS", "listener\\.ssl\\..*"),
          new Group("TLS", "(.*\\.)?ssl\\..*"));

  // What a user must fill in comes before a plugin's own groups.
  private static final List<String> FIRST =
      List.of("Connection", "API", "Parameters", "Credentials", GENERAL);

  private static final Map<String, String> WORDS =
      Map.of(
          "ms", "(ms)", "url", "URL", "id", "ID", "ssl", "SSL", "csv", "CSV", "s3", "S3", "pk",
          "PK", "http", "HTTP");

  private record Group(String title, Pattern names) {
    Group(String title, String names) {
      this(title, Pattern.compile(names));
    }
  }

  private Form() {}

  public static ConfigDef of(ConfigDef definition) {
    return of(definition, Map.of());
  }

  /** {@code offers} are for settings whose values depend on others. */
  public static ConfigDef of(ConfigDef definition, Map<String, Offer> offers) {
    return layOut(definition, Form::group, offers);
  }

  /** For a transform, whose few settings stand together. */
  public static ConfigDef titled(String title, ConfigDef definition) {
    return layOut(definition, key -> title, Map.of());
  }

  private static ConfigDef layOut(
      ConfigDef definition,
      Function<ConfigDef.ConfigKey, String> groups,
      Map<String, Offer> offers) {
    Map<String, List<ConfigDef.ConfigKey>> grouped =
        definition.configKeys().values().stream()
            .collect(Collectors.groupingBy(groups, LinkedHashMap::new, Collectors.toList()));
    ConfigDef form = new ConfigDef();
    for (String title :
        grouped.keySet().stream().sorted(Comparator.comparing(Form::rank)).toList()) {
      int order = 0;
      for (ConfigDef.ConfigKey key : grouped.getOrDefault(title, List.of())) {
        form.define(
            key.name,
            key.type,
            key.defaultValue,
            key.validator,
            key.importance,
            key.documentation,
            title,
            ++order,
            width(key.type),
            label(key.name),
            key.dependents,
            offers.containsKey(key.name)
                ? offers.get(key.name)
                : key.validator instanceof Choices choices ? choices : key.recommender);
      }
    }
    return form;
  }

  private static String group(ConfigDef.ConfigKey key) {
    return key.group != null
        ? key.group
        : GROUPS.stream()
            .filter(group -> group.names.matcher(key.name).matches())
            .map(Group::title)
            .findFirst()
            .orElse(GENERAL);
  }

  private static int rank(String title) {
    return FIRST.contains(title)
        ? FIRST.indexOf(title) - FIRST.size()
        : GROUPS.stream().map(Group::title).toList().indexOf(title) + 1;
  }

  private static ConfigDef.Width width(ConfigDef.Type type) {
    return switch (type) {
      case BOOLEAN, SHORT, INT, LONG, DOUBLE -> ConfigDef.Width.SHORT;
      case STRING, LIST, CLASS, PASSWORD -> ConfigDef.Width.LONG;
    };
  }

  private static String label(String name) {
    String words =
        Stream.of(name.split("[._]"))
            .map(word -> WORDS.getOrDefault(word, word))
            .collect(joining(" "));
    return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
  }
}
