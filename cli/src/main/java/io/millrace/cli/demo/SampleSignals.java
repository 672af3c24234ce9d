package io.millrace.cli.demo;

import io.millrace.common.config.Node;
import io.millrace.common.config.Resources;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Stands in for the ten public APIs, with an invented record or two for each. */
final class SampleSignals {
  private static final Pattern AGE = Pattern.compile("(DAY|TIME|SECONDS)_(\\d+)");

  private final Node replies;

  SampleSignals() {
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    replies =
        Node.parse(
            AGE.matcher(Resources.text(SampleSignals.class, "sample-signals.yaml"))
                .replaceAll(
                    age ->
                        spell(
                            age.group(1),
                            now.minus(Duration.ofDays(Long.parseLong(age.group(2)))))));
  }

  @Nullable Object reply(HttpUrl url, String asked) {
    return replies.get(url.encodedPath()).value();
  }

  /** The example link, with every source pointed at the server of these replies. */
  static Node link(String url, Path database) {
    Node link = Node.parse(Resources.text(SampleSignals.class, "signals.yaml"));
    return link.with(
            List.of("source"),
            link.get("source").items().stream()
                .map(source -> offline(source, url).value())
                .toList())
        .with(List.of("destination", "connection.url"), "jdbc:sqlite:" + database);
  }

  private static Node offline(Node source, String url) {
    Node local = source.with(List.of("base.url"), url);
    for (Map.Entry<String, Node> setting : source.fields().entrySet()) {
      if (setting.getValue().value() instanceof String text && text.startsWith("${env:")) {
        local = local.with(List.of(setting.getKey()), "demo@example.com");
      }
    }
    return source.get("auth.client.id").isPresent()
        ? local.with(List.of("auth.token.url"), url + "/token")
        : local;
  }

  private static String spell(String form, Instant time) {
    return switch (form) {
      case "DAY" -> LocalDate.ofInstant(time, ZoneOffset.UTC).toString();
      case "TIME" -> time.toString();
      default -> Long.toString(time.getEpochSecond());
    };
  }
}
