package io.millrace.source.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.Shared;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest extends ApiFixture {
  private static final String CSV = "{path: /export, format: csv, id: .id}";
  private static final String ATOM =
      "{path: /query, format: xml, records: '.feed.entry[]', id: .id}";

  @ParameterizedTest
  @CsvSource({
    "UTF-8, text/csv, false",
    "UTF-8, text/csv, true",
    "UTF-16LE, text/csv, true",
    "windows-1252, text/csv; charset=windows-1252, false"
  })
  void csvIsDecodedByItsDeclaredCharsetOrAsUtf8(String charset, String type, boolean hasMark)
      throws InterruptedException {
    String marked = (hasMark ? "\uFEFF" : "") + "id,city\r\n\r\n007,\"Zürich,\nCH\"\r\n";
    api.answerInTurn(
        Response.bytes(200, marked.getBytes(Charset.forName(charset)))
            .header("Content-Type", type));
    startOnce(CSV);

    assertThat(values()).containsExactly(Map.of("id", "007", "city", "Zürich,\nCH"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"error\":\"quota\"}\n", "Quota exceeded", "id,v,w\n1,100,a\n2,12"})
  void anErrorOrACutOffRowIsNoCsv(String body) {
    api.answerInTurn(Response.json(body));
    startOnce(CSV, "retry.attempts", "1");

    assertThatThrownBy(worker::next).hasMessageContainingAll("Gave up", "CSV");
  }

  @Test
  void aRootThatBeginsLikeAnHtmlTagIsStillXml() throws InterruptedException {
    api.answerInTurn(Response.json("<headlines><entry><id>1</id></entry></headlines>"));
    startOnce(ATOM.replace(".feed", ".headlines"));

    assertThat(worker.runKeys()).containsExactly("1");
  }

  @Test
  void aNullAmongTheRecordsGoesToTheErrorsTopic() throws InterruptedException {
    api.answerInTurn(Response.json("{\"items\":[{\"id\":1},null]}"));
    startOnce(LIST, "errors.topic", "bad");

    assertThat(List.of(worker.next().topic(), worker.next().topic()))
        .containsExactly("shop.items", "bad");
  }

  @Test
  void aCsvReplyThatIsAmbiguousOrNoCsvNamesTheCause() {
    api.answerInTurn(
        Response.json("id;city\n1;Oslo"),
        Response.bytes(200, new byte[] {'i', 'd', '\n', (byte) 0xfc}),
        Response.json("<html>Log in</html>"));

    for (String cause : List.of("set the delimiter", "bytes that are not UTF-8", "HTML")) {
      startOnce(CSV, "retry.attempts", "1");
      assertThatThrownBy(worker::next).hasMessageContaining(cause);
    }
  }

  @Test
  void aLargeCompressedExportInSeveralPartsIsStreamed() throws IOException, InterruptedException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    for (int part = 0; part < 2; part++) {
      try (OutputStream gzip = new GZIPOutputStream(packed)) {
        gzip.write((part == 0 ? "id,note\n" : "").getBytes(UTF_8));
        for (int i = 0; i < 2000; i++) {
          gzip.write((part * 2000 + i + "," + "x".repeat(10_000) + "\n").getBytes(UTF_8));
        }
      }
    }
    api.answerInTurn(Response.bytes(200, packed.toByteArray()));
    startOnce(CSV.replace("}", ", compression: gzip}"));

    for (int id = 0; id < 4000; id++) {
      assertThat(worker.next().key()).isEqualTo(Integer.toString(id));
    }
  }

  @Test
  void aLargeJsonReplyIsStreamedOnlyOnceItIsWhole() throws InterruptedException {
    String large =
        IntStream.range(0, 5000)
            .mapToObj(id -> "{\"id\":" + id + ",\"note\":\"" + "x".repeat(2000) + "\"}")
            .collect(joining(",", "{\"items\":[", "],\"next\":\"A\"}"));
    api.answerInTurn(
        Response.json(large.substring(0, large.length() - 30)),
        Response.json(large),
        items("", 5000));
    startOnce(
        "{path: /items, query: {at: '{{ $page }}'}, records: '.items[]', id: .id, paging: {type: token, next: $last.id, more: '.items | length > 1'}}");

    assertThat(worker.runKeys()).hasSize(5001).doesNotHaveDuplicates();
    assertThat(api.requests().get(2).query("at")).isEqualTo("4999");
  }

  @Test
  void aJsonLineStaysOneRecordAndABadOneGoesToTheErrorsTopic() throws InterruptedException {
    api.answerInTurn(
        Response.json("{\"id\":1,\"t\":\"a\u2028b\"}\n{oops\n\n{\"t\":2}\n{\"id\":3}\n"));
    String read = "{path: /export, format: jsonl, id: .id}";
    startOnce(read);
    assertThat(worker.next().value()).isEqualTo(Map.of("id", 1L, "t", "a\u2028b"));
    assertThatThrownBy(worker::next).hasMessageContainingAll("line 2 is not JSON", "errors.topic");

    startOnce(read, "errors.topic", "bad");
    List<SourceRecord> records =
        List.of(worker.next(), worker.next(), worker.next(), worker.next(), worker.next());

    assertThat(records)
        .extracting(SourceRecord::topic)
        .containsExactly("shop.items", "bad", "bad", "shop.items", "millrace.heartbeats");
    assertThat(records.get(2).value().toString()).contains("it has no id at `.id`", "{\"t\":2}");
    assertThat(worker.storedOffset()).contains(entry("run.records", 2L), entry("run.rejected", 2L));
  }

  @Test
  void readsARecordedAtomFeedAndAnEmptyOne() throws IOException, InterruptedException {
    api.answerInTurn(
        Response.json(Shared.text("recorded/arxiv/query-a.xml")),
        Response.json(Shared.text("recorded/arxiv/query-empty-a.xml")));
    start(ATOM);

    assertThat(worker.runKeys())
        .isNotEmpty()
        .allSatisfy(id -> assertThat(id).asString().startsWith("http://arxiv.org/abs/"));
    assertThat(worker.run()).isEmpty();
  }

  @Test
  void oneXmlElementIsAListOfOne() throws InterruptedException {
    api.answerInTurn(
        Response.json(
            "<feed xmlns:a='x'><entry><id>007</id><a:tag>a</a:tag><a:tag><![CDATA[<b>]]></a:tag><link href='h'>R&amp;D</link></entry></feed>"));
    startOnce(ATOM);

    assertThat(values())
        .containsExactly(
            Map.of(
                "id",
                "007",
                "tag",
                List.of("a", "<b>"),
                "link",
                Map.of("@href", "h", "#text", "R&D")));
  }

  @Test
  void xmlReadsNoEntityAndAnotherRootIsNoEmptyList(@TempDir Path folder) throws IOException {
    URI file = Files.writeString(folder.resolve("private.txt"), "private").toUri();
    api.answerInTurn(
        Response.json(
            "<!DOCTYPE feed [<!ENTITY e SYSTEM '"
                + file
                + "'>]><feed><entry><id>&e;</id></entry></feed>"),
        Response.json("<error>busy</error>"));

    startOnce(ATOM, "retry.attempts", "1");
    assertThatThrownBy(worker::next).hasMessageContaining("malformed XML");
    startOnce(ATOM);
    assertThatThrownBy(worker::next).hasMessageContaining("not found");
  }

  @Test
  void rawRecordsKeepEveryDigitAndTheirHeartbeatHasNoValue() throws InterruptedException {
    api.answerInTurn(Response.json("{\"items\":[{\"id\":1, \"price\":1.50}]}"));
    startOnce(LIST, "record.format", "raw");

    assertThat(new String((byte[]) worker.next().value(), UTF_8))
        .isEqualTo("{\"id\":1,\"price\":1.50}");
    assertThat(worker.next().value()).isNull();
  }

  @Test
  void structsHaveTheDeclaredTypesAndWhateverElseArrives() throws InterruptedException {
    api.answerInTurn(Response.json("{\"items\":[{\"id\":1,\"price\":2,\"city\":\"Oslo\"}]}"));
    startOnce(
        LIST.replace("}", ", schema: {price: float64, paid: boolean}}"), "record.format", "struct");

    Struct record = (Struct) worker.next().value();

    assertThat(record.schema().fields())
        .extracting(field -> field.name() + " " + field.schema().type())
        .containsExactly("price FLOAT64", "paid BOOLEAN", "id INT64", "city STRING");
    assertThat(record.get("price")).isEqualTo(2.0);
  }

  @Test
  void aBodyMayBeAFormWithBrackets() throws InterruptedException {
    api.answerInTurn(items(""));
    startOnce(
        LIST.replace("}", ", method: POST, encoding: form, body: {q: 'a&b', range: {in: [1]}}}"));

    worker.run();

    assertThat(api.requests().get(0).body()).isEqualTo("q=a%26b&range%5Bin%5D%5B0%5D=1");
  }

  private List<Object> values() throws InterruptedException {
    return worker.run().stream().map(SourceRecord::value).toList();
  }
}
