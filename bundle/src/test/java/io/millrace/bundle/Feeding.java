package io.millrace.bundle;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.storage.FileRoots;
import io.millrace.converter.FastJsonConverter;
import io.millrace.source.api.ApiSourceTask;
import io.millrace.source.file.FileSourceTask;
import io.millrace.source.webhook.WebhookSourceTask;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.InTurn;
import io.millrace.testing.Servers;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.source.SourceRecord;

/** Feeds one input to a real source task. Each method returns once a record has come of it. */
final class Feeding {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final int KAFKAS_MAX_REQUEST = 1 << 20;

  private Feeding() {}

  /** {@code read} has the endpoint's keys other than its path. */
  static void reply(String read, Filled body) throws InterruptedException {
    api("", read, request -> streamed(body));
  }

  static Response streamed(Filled body) {
    return exchange -> {
      exchange.sendResponseHeaders(200, body.length());
      body.writeTo(exchange.getResponseBody());
    };
  }

  /** In {@code top}, which has more keys of the manifest, URL stands for the server. */
  static void api(String top, String read, FakeApi.Handler handler, String... settings)
      throws InterruptedException {
    try (FakeApi api = new FakeApi();
        TaskDriver driver = new TaskDriver()) {
      api.answer(handler);
      String manifest =
          "{id: shop, base_url: '%s', %s endpoints: {items: {read: {path: /0, %s}}}}"
              .formatted(api.url(), top.replace("URL", api.url()), read);
      Map<String, String> config = config(settings);
      config.put("adapter.manifest", manifest);
      driver.start(new ApiSourceTask(), config);
      driver.take(1);
    }
  }

  static void file(Path file, Filled content) throws IOException, InterruptedException {
    try (OutputStream plain = Files.newOutputStream(file);
        OutputStream out = file.toString().endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
      content.writeTo(out);
    }
    read(file);
  }

  /** A sheet with a header, and the last shared text in the cell at {@code place}. */
  static void workbook(Path file, String place, Filled texts)
      throws IOException, InterruptedException {
    String schemas = "http://schemas.openxmlformats.org/";
    String office = "application/vnd.openxmlformats-officedocument.spreadsheetml.";
    Map<String, Filled> parts =
        Map.of(
            "[Content_Types].xml",
            Filled.of(
                "<Types><Override PartName='/xl/workbook.xml' ContentType='%1$ssheet.main+xml'/><Override PartName='/xl/texts.xml' ContentType='%1$ssharedStrings+xml'/></Types>"
                    .formatted(office)),
            "xl/_rels/workbook.xml.rels",
            Filled.of(
                "<Relationships><Relationship Id='a' Target='worksheets/a.xml'/></Relationships>"),
            "xl/workbook.xml",
            Filled.of(
                "<workbook xmlns:r='%sofficeDocument/2006/relationships'><sheets><sheet name='a' sheetId='1' r:id='a'/></sheets></workbook>"
                    .formatted(schemas)),
            "xl/worksheets/a.xml",
            Filled.of(
                "<worksheet><sheetData><row r='1'><c r='A1' t='str'><v>a</v></c></row><row r='2'><c r='%s2' t='s'><v>%d</v></c></row></sheetData></worksheet>"
                    .formatted(place, texts.times() - 1)),
            "xl/texts.xml",
            texts);
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, Filled> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        part.getValue().writeTo(zip);
      }
    }
    read(file, "csv.header.row", "1");
  }

  /** Posts the bodies in turn, and throws the reason for a refusal. What is taken fits Kafka. */
  static void webhook(String format, String... bodies) throws InterruptedException {
    int port = Servers.freePort();
    WebhookSourceTask task = new WebhookSourceTask();
    task.start(
        config(
            "host",
            Servers.LOOPBACK,
            "port",
            "" + port,
            "signature.required",
            "false",
            "record.format",
            format));
    try (FastJsonConverter converter = new FastJsonConverter()) {
      for (String body : bodies) {
        // Without a length, or a refusal could break the connection while the body is written.
        CompletableFuture<HttpResponse<String>> answer =
            HTTP.sendAsync(
                HttpRequest.newBuilder(URI.create("http://" + Servers.LOOPBACK + ":" + port))
                    .POST(
                        HttpRequest.BodyPublishers.fromPublisher(
                            HttpRequest.BodyPublishers.ofString(body)))
                    .build(),
                HttpResponse.BodyHandlers.ofString());
        while (!answer.isDone()) {
          for (SourceRecord record : requireNonNullElse(task.poll(), List.<SourceRecord>of())) {
            byte[] json = converter.fromConnectData("t", record.valueSchema(), record.value());
            assertThat(json.length).isLessThan(KAFKAS_MAX_REQUEST);
            task.commitRecord(
                record, new RecordMetadata(new TopicPartition("t", 0), 0, 0, 0, 0, 0));
          }
        }
        if (answer.join().statusCode() != 200) {
          throw new IllegalArgumentException(
              answer.join().statusCode() + " " + answer.join().body());
        }
      }
    } finally {
      task.stop();
    }
  }

  private static void read(Path file, String... settings) throws InterruptedException {
    Map<String, String> config = config(settings);
    config.putAll(Map.of("path", file.toString(), "settle.ms", "0"));
    System.setProperty(FileRoots.PROPERTY, file.getParent().toString());
    try (TaskDriver driver = new TaskDriver()) {
      driver.start(new FileSourceTask(), config);
      driver.take(1);
    } finally {
      System.clearProperty(FileRoots.PROPERTY);
    }
  }

  static Map<String, String> config(String... settings) {
    Map<String, String> config = new HashMap<>(Map.of("name", "limits", "topic", "t"));
    config.putAll(InTurn.map(settings));
    return config;
  }
}
