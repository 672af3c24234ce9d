package io.millrace.bundle;

import static io.millrace.bundle.Stack.BROKER;
import static io.millrace.bundle.Stack.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.Release;
import io.millrace.testing.Shared;
import io.millrace.testing.Worker;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the adapter in the docs as they say, and runs it in a stock worker. */
class JavaAdapterIT {
  @TempDir Path folder;
  @AutoClose private final FakeApi api = new FakeApi();

  @Test
  void theExampleInTheDocsGetsAuthRetriesAndACursorFromTheEngine() throws IOException {
    Matcher example =
        Pattern.compile("(?s)```java\\n(.*?)```")
            .matcher(Files.readString(Shared.checkout().resolve("docs/java-adapters.md")));
    assertThat(example.find()).isTrue();
    assertThat(example.group(1).lines()).hasSizeLessThan(60);
    Path plugins = Release.unpack("plugins", folder.resolve("plugins"));
    build(example.group(1), plugins.resolve("millrace"));
    String table =
        "{\"columns\":[\"id\",\"changed\",\"cents\"],\"rows\":[[%d,\"2026-03-0%1$dT00:00:00Z\",1250]],\"next\":%s}";
    api.answerInTurn(
        Response.status(503, ""),
        Response.json(table.formatted(1, "\"A\"")),
        Response.json(table.formatted(2, "null")));
    Map<String, String> source = Examples.hubSpotSource(api, "ledger");
    source.putAll(
        Map.of(
            "connector.class",
            "ApiSourceConnector",
            "adapter",
            "ledger",
            "endpoints",
            "entries",
            "start",
            "2026-01-01",
            "retry.backoff.ms",
            "1"));

    try (Worker worker =
        new Worker(
            BROKER,
            Stack.FOLDER.resolve("adapted"),
            plugins.toString(),
            "offset.flush.interval.ms=300",
            Stack.QUICK_JVM,
            Stack.SECRETS)) {
      worker.deploy("ledger", source);
      eventually()
          .until(
              () ->
                  worker
                      .offset("ledger")
                      .path("watermark")
                      .asText()
                      .equals("2026-03-02T00:00:00Z"));
    }

    assertThat(BROKER.records("ledger"))
        .extracting(ConsumerRecord::value)
        .containsExactly(
            "{\"id\":1,\"changed\":\"2026-03-01T00:00:00Z\",\"amount\":12.50}",
            "{\"id\":2,\"changed\":\"2026-03-02T00:00:00Z\",\"amount\":12.50}");
    assertThat(api.requests())
        .extracting(request -> request.headers().get("Authorization"))
        .containsOnly("Bearer " + Stack.TOKEN);
    assertThat(api.requests().get(2).uri())
        .hasToString("/v1/tables/entries?since=2026-01-01T00%3A00%3A00Z&page=A");
  }

  private void build(String source, Path pluginFolder) throws IOException {
    Path classes = folder.resolve("classes");
    Files.writeString(
        Files.createDirectories(classes.resolve("META-INF/services"))
            .resolve("io.millrace.common.adapter.Adapter"),
        "com.example.LedgerAdapter\n");
    String classPath =
        Stream.of(pluginFolder.toFile().listFiles())
            .map(File::toString)
            .filter(file -> file.endsWith(".jar"))
            .collect(joining(File.pathSeparator));
    run(
        "javac",
        "-cp",
        classPath,
        "-d",
        classes.toString(),
        Files.writeString(folder.resolve("LedgerAdapter.java"), source).toString());
    run("jar", "cf", pluginFolder.resolve("ledger.jar").toString(), "-C", classes.toString(), ".");
  }

  private static void run(String tool, String... arguments) {
    StringWriter output = new StringWriter();
    assertThat(
            ToolProvider.findFirst(tool)
                .orElseThrow()
                .run(new PrintWriter(output), new PrintWriter(output), arguments))
        .as(output::toString)
        .isZero();
  }
}
