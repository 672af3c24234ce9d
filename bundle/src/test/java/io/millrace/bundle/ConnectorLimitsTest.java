package io.millrace.bundle;

import static io.millrace.bundle.Feeding.api;
import static io.millrace.bundle.Filled.sized;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.storage.FileRoots;
import io.millrace.common.value.JsonWriter;
import io.millrace.converter.RegistryAvroConverter;
import io.millrace.sink.file.FileSinkTask;
import io.millrace.source.api.ApiSourceConnector;
import io.millrace.source.api.ApiSourceTask;
import io.millrace.source.webhook.WebhookSourceTask;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.Servers;
import io.millrace.testing.SinkDriver;
import java.io.IOError;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * The rows of docs/limits.md that take more than one input, or a converter's or sink's other side.
 */
class ConnectorLimitsTest {
  private static final int MIB = 1 << 20;
  // What the API source reckons for each byte of JSON.
  private static final int HEAP_PER_BYTE = 6;
  private static final String PADDING = "x".repeat(10_000 - 64);
  private static final String PAGES = "records: '.[]', id: .id, paging: {type: page}";

  @TempDir static Path folder;

  @TestFactory
  Stream<DynamicNode> reads() {
    return Limit.tests(
        new Limit("Changes that are put in order at once", 64 * MIB, MIB, "limit of 64 MiB")
            .in("pages", ConnectorLimitsTest::changes),
        new Limit("A record's `nested` list", 64 * MIB, MIB, "limit of 64 MiB")
            .in("pages", ConnectorLimitsTest::nested),
        new Limit("Gaps in a run", 1000, 0, "limit of 1000 gaps")
            .in("ties", ConnectorLimitsTest::gaps),
        new Limit("Source partitions of a connector", 10_000, 0, "limit of 10000")
            .in("accounts", ConnectorLimitsTest::accounts));
  }

  @TestFactory
  Stream<DynamicNode> webhooks() {
    String name = "Events that wait for Kafka; unfinished bodies";
    return Limit.tests(
        new Limit(name, 32, 1, "Too many events").in("MiB of events", ConnectorLimitsTest::waiting),
        new Limit(name, 32, 0, "Too many large bodies")
            .in("MiB of bodies", ConnectorLimitsTest::unfinished));
  }

  @TestFactory
  Stream<DynamicNode> writtenFiles() {
    return Limit.tests(
        new Limit("Cells in a row", 16_384, 0, "limit of 16384 columns")
            .in("CSV", n -> write("csv", LimitsTest.fields(n)))
            .in("xlsx", n -> write("xlsx", LimitsTest.fields(n))),
        new Limit("Cell that is written to xlsx", 32_767, 0, "limit of 32767 characters")
            .in("text", n -> write("xlsx", Map.of("a", "x".repeat(n)))));
  }

  @TestFactory
  Stream<DynamicNode> avro() {
    return Limit.tests(
        new Limit("Schema", 200, 0, "limit of 200 references")
            .in("references", ConnectorLimitsTest::references),
        new Limit("Schema", 100_000, 1000, "limit of 100000 types")
            .in("uses", n -> decode(request -> stored(uses(n / 1000), List.of()))),
        new Limit("Reply of the registry", 16 * MIB, 0, "limit of 16 MB")
            .in(
                "spaces",
                n ->
                    decode(
                        request ->
                            Feeding.streamed(
                                new Filled("{\"schema\":\"\\\"null\\\"\"", " ", n - 21, "}")))));
  }

  private static void changes(int heap) throws InterruptedException {
    long now = Instant.now().getEpochSecond();
    api(
        "",
        "records: '.[]', id: .id, changes: {path: /changes, query: {page: '{{ $page }}'}, "
            + PAGES.replace("type: page", "type: page, stable: true")
            + ", cursor: {field: .at, format: epoch_seconds, order: descending}}",
        request ->
            request.uri().getPath().equals("/0") ? Response.json("[]") : page(request, heap, now),
        "poll.interval.ms",
        "0");
  }

  private static void nested(int heap) throws InterruptedException {
    api(
        "",
        "records: '.[]', nested: {when: 'true', merge: '.count = ($records | length)', path: /parts, query: {page: '{{ $page }}'}, "
            + PAGES.replace("id: .id, ", "").replace("type: page", "type: page, stable: true")
            + "}",
        request ->
            request.uri().getPath().equals("/0") ? Response.json("[{}]") : page(request, heap, 0));
  }

  /** One of the pages of a list that takes so much heap, in records of 10 KB. */
  private static Response page(FakeApi.Request request, int heap, long at) {
    long first = (request.number("page", 1) - 1) * 100;
    return Response.json(
        LongStream.range(first, Math.min(first + 100, heap / HEAP_PER_BYTE / 10_000))
            .mapToObj(
                id ->
                    "%-9999s"
                        .formatted(
                            "{\"id\":%d,\"at\":%d,\"pad\":\"%s\"}".formatted(id, at, PADDING)))
            .collect(joining(",", "[", "]")));
  }

  /** Each cursor value is shared by more records than the API shows. */
  private static void gaps(int count) throws InterruptedException {
    try (FakeApi api = new FakeApi();
        TaskDriver driver = new TaskDriver()) {
      api.answer(
          request -> {
            long at = Math.max(1, request.number("from", 1));
            return Response.json(
                at > count
                    ? "[]"
                    : "[{\"id\":%1$d1,\"at\":%1$d},{\"id\":%1$d2,\"at\":%1$d}]".formatted(at));
          });
      String read =
          "query: {from: '{{ $from }}', page: '{{ $page }}'}, "
              + PAGES.replace("type: page", "type: page, cap: 2")
              + ", cursor: {field: .at, format: number, order: ascending, nullable: false}";
      driver.start(
          new ApiSourceTask(),
          Feeding.config("adapter.manifest", manifest(api.url(), read), "on.gap", "report"));
      driver.until(rows -> driver.stored().containsKey("run.ended"));
      assertThat(driver.stored()).containsEntry("run.gaps", (long) count);
    }
  }

  private static void accounts(int count) {
    Map<String, String> config =
        Feeding.config(
            "adapter.manifest", manifest("http://127.0.0.1:1", "records: ."),
            "accounts", IntStream.range(0, count).mapToObj(i -> "a" + i).collect(joining(",")));
    ApiSourceConnector connector = new ApiSourceConnector();
    connector.start(config);
    assertThat(connector.taskConfigs(2)).hasSize(2);
    connector.stop();
  }

  private static String manifest(String url, String read) {
    return "{id: shop, base_url: '%s', endpoints: {items: {read: {path: /, %s}}}}"
        .formatted(url, read);
  }

  private static void waiting(int mebibytes) throws IOException {
    // A character is reckoned as two bytes.
    postAtOnce(mebibytes, sized("\"", MIB / 2, "\"").text(), 0, "Kafka did not confirm");
  }

  private static void unfinished(int mebibytes) throws IOException {
    postAtOnce(mebibytes, " ".repeat(MIB), 1, " 408 ");
  }

  /** Throws for an answer without the expected words. */
  private static void postAtOnce(int count, String body, int missing, String expected)
      throws IOException {
    List<Socket> sockets = new ArrayList<>();
    int port = Servers.freePort();
    WebhookSourceTask task = new WebhookSourceTask();
    task.start(
        Feeding.config(
            "host",
            Servers.LOOPBACK,
            "port",
            "" + port,
            "signature.required",
            "false",
            "ack.timeout.ms",
            "100",
            "read.timeout.ms",
            "3000"));
    try {
      for (int i = 0; i < count; i++) {
        sockets.add(post(port, body, missing));
      }
      for (Socket socket : sockets) {
        requireAnswer(socket, expected);
      }
    } finally {
      task.stop();
      for (Socket socket : sockets) {
        socket.close();
      }
    }
  }

  private static Socket post(int port, String body, int missing) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket
        .getOutputStream()
        .write(
            ("POST / HTTP/1.1\r\nHost: a\r\nConnection: close\r\nContent-Length: "
                    + body.length()
                    + "\r\n\r\n"
                    + body.substring(missing))
                .getBytes(UTF_8));
    return socket;
  }

  private static void requireAnswer(Socket socket, String expected) throws IOException {
    String answer = new String(socket.getInputStream().readAllBytes(), UTF_8);
    if (!answer.contains(expected)) {
      throw new IllegalArgumentException(answer);
    }
  }

  private static void write(String format, Map<String, Object> value) throws IOException {
    System.setProperty(FileRoots.PROPERTY, folder.toString());
    try (SinkDriver driver = new SinkDriver()) {
      driver.withoutDeadLetterQueue();
      driver.start(
          new FileSinkTask(),
          Map.of(
              "path",
              Files.createTempDirectory(folder, format).toString(),
              "format",
              format,
              "roll.records",
              "1"));
      driver.deliver(List.of(driver.record(null, value)));
    } finally {
      System.clearProperty(FileRoots.PROPERTY);
    }
  }

  private static void references(int count) {
    List<Map<String, Object>> all =
        IntStream.range(0, count)
            .mapToObj(i -> Map.<String, Object>of("subject", "s" + i, "version", 1))
            .toList();
    decode(
        request ->
            request.uri().getPath().startsWith("/subjects/")
                ? stored(record(request.uri().getPath().split("/", -1)[2], List.of()), List.of())
                : stored(record("top", List.of("s0")), all));
  }

  /** A record with so many uses of another, each of which makes 1,000 types. */
  private static Object uses(int count) {
    List<Object> types = new ArrayList<>(Collections.nCopies(count, "inner"));
    types.set(0, record("inner", Collections.nCopies(999, "null")));
    return record("top", types);
  }

  private static Object record(String name, List<?> types) {
    List<Map<String, Object>> fields =
        IntStream.range(0, types.size())
            .mapToObj(i -> Map.of("name", "f" + i, "type", (Object) types.get(i)))
            .toList();
    return Map.of("type", "record", "name", name, "fields", fields);
  }

  private static Response stored(Object schema, List<?> references) {
    return Response.json(
        JsonWriter.text(
            Map.of("id", 1, "schema", JsonWriter.text(schema), "references", references)));
  }

  /** Reads a record that takes no bytes. */
  private static void decode(FakeApi.Handler registry) {
    try (FakeApi api = new FakeApi();
        RegistryAvroConverter converter = new RegistryAvroConverter()) {
      api.answer(registry);
      converter.configure(Map.of("schema.registry.url", api.url(), "max.retries", "0"), false);
      converter.toConnectData("t", new byte[] {0, 0, 0, 0, 1});
    } catch (IOError failsTheTask) {
      throw new ConnectException(failsTheTask);
    }
  }
}
