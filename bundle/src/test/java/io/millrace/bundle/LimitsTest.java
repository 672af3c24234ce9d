package io.millrace.bundle;

import static io.millrace.bundle.Feeding.api;
import static io.millrace.bundle.Feeding.file;
import static io.millrace.bundle.Feeding.reply;
import static io.millrace.bundle.Feeding.webhook;
import static io.millrace.bundle.Feeding.workbook;
import static io.millrace.bundle.Filled.sized;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.job.Documents;
import io.millrace.common.adapter.Manifests;
import io.millrace.common.config.Node;
import io.millrace.common.filter.Filter;
import io.millrace.common.value.JsonWriter;
import io.millrace.converter.FastJsonConverter;
import io.millrace.testing.FakeApi.Response;
import io.millrace.transform.InferSchema;
import io.millrace.transform.Jq;
import io.millrace.transform.MapFields;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Tries the rows of docs/limits.md at their value and above it. The build sets the heap. */
class LimitsTest {
  private static final int MIB = 1 << 20;
  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final int TOKENS = (int) (HEAP / 128);
  // A parser reads ahead, and a record has a few bytes around it.
  private static final int BUFFER = 70_000;
  private static final String STREAMED = "records: '.[]'";
  private static final String WHOLE = "records: '. // [] | .[]'";
  private static final String XML = "format: xml, records: '.all.row[]'";
  private static final String TEXT = "{\"a\":\"";
  private static final String ITEM = sized("\"", 1024, "\",").text();

  @TempDir static Path folder;

  @BeforeAll
  static void theHeapIsSmall() {
    assertThat(HEAP).as("the heap; run with -Xmx256m").isLessThanOrEqualTo(256 * MIB);
  }

  @TestFactory
  Stream<DynamicNode> values() {
    return Limit.tests(
        new Limit("Nesting of JSON or XML", 200, 0, "nesting")
            .in("a reply", n -> reply(STREAMED, Filled.of(lists(n))))
            .in("XML", n -> reply(XML, Filled.of(elements(n))))
            .in("a line", n -> file(path("jsonl"), Filled.of(lists(n) + "\n")))
            .in("a webhook", n -> webhook("raw", objects(n)))
            .in("a converter", n -> convert(lists(n))),
        new Limit("Digits of a number", 1000, 0, "1000")
            .in("JSON", n -> convert("9".repeat(n)))
            .in("a mapping", n -> map("a: {type: decimal}", "9".repeat(n))),
        new Limit("Text in JSON or XML", (int) (HEAP / 16), BUFFER, "length")
            .in("JSON", n -> reply(WHOLE, sized("[\"€", n, "\"]")))
            .in("XML", n -> reply(XML, sized("<all><row>€", n, "</row></all>"))),
        new Limit("Name in JSON", 50_000, 0, "Name length")
            .in("a reply", n -> reply(STREAMED, new Filled("[{\"", "x", n, "\":1}]"))),
        new Limit("Tokens held at once", TOKENS, 2000, "tokens")
            .in("a reply", n -> reply(WHOLE, new Filled("[[", "{\"a\":\"b\"},", n / 4, "1]]")))
            .in("a record", n -> reply(STREAMED, new Filled("[[", "\"a\",", n, "1]]")))
            .in(
                "XML",
                n -> reply(XML, new Filled("<all><row>", "<a b=''/>", n / 5, "</row></all>")))
            .in("a file", n -> file(path("json"), new Filled("[[", "{},", n / 2, "1]]")))
            .in("structs", n -> infer(sparse(n / 1000, 1000))),
        new Limit("Fields of an inferred schema", 2000, 0, "limit of 2000 fields")
            .in("an object", n -> infer(fields(n))));
  }

  @TestFactory
  Stream<DynamicNode> replies() {
    String element = sized("<a>", 1024, "</a>").text();
    return Limit.tests(
        new Limit("Reply that is read whole", 32 * MIB, 1024, "size limit of 32 MiB")
            .in("JSON", n -> reply(WHOLE, new Filled("[[", ITEM, n / 1024, "1]]"))),
        new Limit("Record of a streamed reply", 32 * MIB, BUFFER, "size limit of 32 MiB")
            .in("JSON", n -> reply(STREAMED, new Filled("[[", ITEM, n / 1024, "1]]")))
            .in(
                "XML",
                n -> reply(XML, new Filled("<all><row>", element, n / 1024, "</row></all>"))),
        new Limit("Row or line of a reply", 8 * MIB, BUFFER, "size limit of 8 MiB")
            .in("JSON lines", n -> reply("format: jsonl", sized("\"", n, "\"\n")))
            .in("CSV", n -> reply("format: csv", sized("a,b\n1,", n, "\n"))),
        new Limit("Redirects", 20, 0, "limit of 20 redirects").in("a read", LimitsTest::redirect),
        new Limit("Reply to a login", MIB, 0, "1 MiB for a login").in("OAuth", LimitsTest::logIn));
  }

  @TestFactory
  Stream<DynamicNode> webhooks() {
    String wide = JsonWriter.text(fields(1000));
    String tooLarge = "413 An event is past the producer's max.request.size";
    return Limit.tests(
        new Limit("Webhook body", MIB, 0, "413 The body is past the limit")
            .in("spaces", n -> webhook("json", "{}" + " ".repeat(n - 2))),
        new Limit("Events in a webhook", 10_000, 0, "413 The request is past the limit")
            .in("a list", n -> webhook("json", "[" + "{},".repeat(n - 1) + "{}]")),
        new Limit("Webhook event", 90, 0, "413 An event is past the nesting limit")
            .in("nested json", n -> webhook("json", objects(n)))
            .in("nested structs", n -> webhook("struct", objects(n))),
        new Limit("Webhook event", MIB - 256, 200, tooLarge)
            .in("json", n -> webhook("json", sized(TEXT, n, "\"}").text()))
            .in("raw", n -> webhook("raw", sized(TEXT, n / 4 * 3L, "\"}").text())),
        new Limit("Webhook event", MIB - 60_000, 30_000, tooLarge)
            .in("a wide schema", n -> webhook("struct", wide, sized(TEXT, n, "\"}").text()))
            .in("many nulls", n -> webhook("struct", JsonWriter.text(sparse(n / 1035, 100)))));
  }

  @TestFactory
  Stream<DynamicNode> files() {
    return Limit.tests(
        new Limit("Record of a file", 8 * MIB, BUFFER, "size limit of 8 MiB")
            .in("CSV", n -> file(path("csv"), sized("a,b\n1,", n, "\n")))
            .in("JSON", n -> file(path("json"), sized("[\"", n, "\"]")))
            .in("XML", n -> file(path("xml"), sized("<all><row><a>", n, "</a></row></all>"))),
        new Limit("Cells in a row", 16_384, 0, "16384")
            .in("CSV", n -> file(path("csv"), Filled.of(table(n))))
            .in("xlsx", n -> workbook(path("xlsx"), n > 16_384 ? "ZZZZZZ" : "XFD", texts(20))),
        new Limit("Unpacked file", 64 * MIB, 0, "unpack.ratio.max")
            .in("gzip", n -> file(path("csv.gz"), new Filled("a,b\n1,2\n", "\n", n - 8, ""))),
        new Limit("Texts and styles of a workbook", (int) (HEAP / 8), BUFFER, "texts and styles")
            .in("short texts", n -> workbook(path("xlsx"), "A", texts(n))));
  }

  @TestFactory
  Stream<DynamicNode> documents() {
    String anchored = "[&a " + "x".repeat(BUFFER);
    return Limit.tests(
        new Limit("Size of YAML", MIB, 0, "limit of 1048576 characters")
            .in("a text", n -> Node.parse(sized("a: ", n, "").text()))
            .in("a file", n -> link(sized("#", n, "\na: 1"))),
        new Limit("Nesting of YAML", 50, 0, "50").in("lists", n -> Node.parse(lists(n))),
        new Limit("YAML with its aliases written out", 200_000, 0, "limit of 200000 values")
            .in("numbers", n -> Node.parse("[1" + ",1".repeat(n - 2) + "]"))
            .in("aliases", n -> Node.parse("[&a [1]" + ", *a".repeat((n - 3) / 2) + "]")),
        new Limit("YAML with its aliases written out", 16 * MIB, 2 * BUFFER, "written out")
            .in("texts", n -> Node.parse(anchored + ", *a".repeat(n / BUFFER - 1) + "]")),
        new Limit("A manifest's `vars`", 4_000_000, 1000, "limit of 4000000 characters")
            .in("uses", n -> manifest("a: " + "x".repeat(1000), "<<a>>".repeat(n / 1000))),
        new Limit("A manifest's `vars`", 20, 0, "more than 20 deep")
            .in("a chain", n -> manifest(chain(n), "<<v1>>")),
        new Limit("Files in a chain of `use`", 16, 0, "16 files").in("a link", LimitsTest::use),
        new Limit("Files in a chain of `use`", 256, 0, "limit of 256 uses")
            .in("side by side", LimitsTest::useOften),
        new Limit("Path of a field", 1000, 0, "1 to 1000 characters")
            .in("a filter", n -> Filter.parse("{op: in, value: 1, field: " + "x".repeat(n) + "}")),
        new Limit("Path of a field", 50, 0, "1 to 50 names")
            .in("a target", n -> map("a.".repeat(n - 1) + "a: a", "x")),
        new Limit("Width of `pad`", 10_000, 0, "10000").in("zeros", n -> step("pad: " + n, "1")),
        new Limit("Pattern in a mapping", 1000, 0, "1 to 1000 characters")
            .in("its length", n -> step("extract: " + "x".repeat(n), "x")),
        new Limit("Pattern in a mapping", 2100, 100, "limit of work")
            .in("its work", n -> step("extract: 'x*+y'", "x".repeat(n))),
        new Limit("Date or time in a mapping", 200, 0, "200 characters")
            .in("a format", n -> date("-".repeat(n - "yyyy-MM-dd".length()))),
        new Limit("Text that `replace` grows", 16 * MIB, 1024, "limit of 16777216")
            .in("each character", n -> replace("x".repeat(n / 1024), "y".repeat(1024))));
  }

  @TestFactory
  Stream<DynamicNode> expressions() {
    return Limit.tests(
        new Limit("Values from jq's `range`", 1_000_000, 0, "1000000 values from range")
            .in("the last", n -> jq("last(range(%d))", n)),
        new Limit("List that jq builds", 1_000_000, 1000, "1000000 items")
            .in("items", n -> jq("[range(1000) as $a | \"a\" * %d | explode[]] | length", n / 1000))
            .in("an index", n -> jq("[] | .[%d] = 1 | length", n))
            .in("a path", n -> jq("[] | setpath([%d]; 1) | length", n)),
        new Limit(
                "List or object that jq builds, written out", TOKENS, 2000, "with each use counted")
            .in("a comparison", n -> jq("[range(999)] as $a | [range(%d) | $a] | . == .", n / 1000))
            .in("a result", n -> jq("[range(999) | []] as $a | [range(%d) | $a]", n / 1000)),
        new Limit("Text that jq builds", 32 * MIB, 0, "33554432 characters")
            .in("a repeat", n -> jq("\"x\" * %d", n)),
        new Limit("Nesting of jq's result", 200, 0, "200 levels")
            .in("lists", n -> jq("reduce range(%d) as $a (1; [.])", n)));
  }

  @TestFactory
  @EnabledIfSystemProperty(named = "large", matches = "true")
  Stream<DynamicNode> largeInputs() {

    return Limit.tests(
        new Limit("Streamed reply", 1024 * MIB, BUFFER, "size limit of 1 GiB")
            .in("JSON", n -> reply(STREAMED, new Filled("[", ITEM, n / 1024, "1]"))));
  }

  private static Path path(String extension) {
    return folder.resolve("input." + extension);
  }

  private static String lists(int levels) {
    return "[".repeat(levels) + "1" + "]".repeat(levels);
  }

  private static String objects(int levels) {
    return "{\"a\":".repeat(levels) + "1" + "}".repeat(levels);
  }

  private static String elements(int levels) {
    return "<all>" + "<row>".repeat(levels - 1) + "</row>".repeat(levels - 1) + "</all>";
  }

  private static String table(int columns) {
    return String.join(",", fields(columns).keySet()) + "\n" + "1,".repeat(columns - 1) + "1\n";
  }

  static Map<String, Object> fields(int count) {
    return IntStream.range(0, count).boxed().collect(Collectors.toMap(i -> "f" + i, i -> 1L));
  }

  /** A list of objects, of which only the first has fields. */
  private static Map<String, Object> sparse(int objects, int fields) {
    List<Object> list = new ArrayList<>(Collections.nCopies(objects, Map.of()));
    list.set(0, fields(fields));
    return Map.of("a", list);
  }

  private static Filled texts(int bytes) {
    String text = "<si><t>a</t></si>";
    return new Filled("<sst>", text, bytes / text.length(), "</sst>");
  }

  private static String chain(int vars) {
    return IntStream.range(1, vars)
        .mapToObj(i -> "v%d: '<<v%d>>'".formatted(i, i + 1))
        .collect(Collectors.joining(", ", "", ", v" + vars + ": x"));
  }

  private static void redirect(int times) throws InterruptedException {
    api(
        "",
        STREAMED,
        request -> {
          int hop = Integer.parseInt(request.uri().getPath().substring(1));
          return hop == times
              ? Response.json("[1]")
              : Response.status(307, "").header("Location", "/" + (hop + 1));
        });
  }

  private static void logIn(int bytes) throws InterruptedException {
    api(
        "auth: {type: oauth2, grants: [client_credentials], token_url: 'URL/token'},",
        STREAMED,
        request ->
            request.method().equals("GET")
                ? Response.json("[1]")
                : Feeding.streamed(
                    sized("{\"access_token\":\"a-token\",\"note\":\"", bytes, "\"}")),
        "auth.client.id",
        "id",
        "auth.client.secret",
        "a-secret");
  }

  private static void manifest(String vars, String description) {
    Manifests.parse(
        Node.parse(
            "{id: a, base_url: 'https://a.invalid', vars: {%s}, endpoints: {a: {description: '%s', read: {path: /, records: .}}}}"
                .formatted(vars, description)));
  }

  private static void link(Filled text) throws IOException {
    Documents.read(Files.writeString(path("yaml"), text.text()));
  }

  private static void use(int files) throws IOException {
    for (int i = 0; i <= files; i++) {
      Files.writeString(path("" + i), i == files ? "a: 1" : "use: input." + (i + 1));
    }
    Documents.read(path("0"));
  }

  private static void useOften(int times) throws IOException {
    Files.writeString(path("used"), "a: 1");
    link(Filled.of("use: " + Collections.nCopies(times, "input.used")));
  }

  private static void convert(String json) {
    try (FastJsonConverter converter = new FastJsonConverter()) {
      converter.configure(Map.of("schemas.enable", "false"));
      converter.toConnectData("t", json.getBytes(UTF_8));
    }
  }

  private static void map(String mapping, String value) {
    transform(new MapFields.Value<>(), Map.of("fields", mapping), Map.of("a", value));
  }

  private static void step(String step, String value) {
    map("a: {steps: [{" + step + "}]}", value);
  }

  private static void replace(String value, String replacement) {
    step("replace: {text: x, with: " + replacement + "}", value);
  }

  private static void date(String tail) {
    map("a: {type: date, format: yyyy-MM-dd" + tail + "}", "2026-01-31" + tail);
  }

  private static void jq(String expression, int size) {
    transform(new Jq<>(), Map.of("expression", expression.replace("%d", "" + size)), Map.of());
  }

  private static void infer(Object value) {
    transform(new InferSchema<>(), Map.of(), value);
  }

  private static void transform(
      Transformation<SinkRecord> step, Map<String, String> settings, Object value) {
    step.configure(settings);
    assertThat(step.apply(new SinkRecord("t", 0, null, null, null, value, 0))).isNotNull();
  }
}
