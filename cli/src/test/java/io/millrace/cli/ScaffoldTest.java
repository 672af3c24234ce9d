package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.common.adapter.Manifests;
import io.millrace.common.config.Node;
import io.millrace.common.value.JsonWriter;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ScaffoldTest {
  private static final String SPEC =
      """
      openapi: 3.1.0
      info: {title: Shop}
      servers: [{url: 'https://shop.invalid/v1'}]
      paths:
        /orders:
          get:
            parameters: [PARAMETERS]
            responses:
              200:
                content:
                  application/json:
                    schema:
                      properties: {data: {type: array, items: {$ref: '#/components/schemas/Order'}}, FIELDS}
      components:
        schemas:
          Order:
            allOf:
              - $ref: '#/components/schemas/Order'
              - properties:
                  customer_id: {type: string}
                  id: {type: integer}
                  updated_at: {type: string}
                  parent: {$ref: '#/components/schemas/Order'}
                  loop: {$ref: '#/components/schemas/Loop'}
          Loop: {$ref: '#/components/schemas/Loop'}
      """;

  @TempDir Path folder;
  @AutoClose private final FakeApi api = new FakeApi();

  @ParameterizedTest
  @CsvSource({"xero-accounting.yaml, contacts", "netlify-swagger-2.yaml, sites"})
  void theDraftOfAPublishedSpecValidatesAlsoWithItsCandidates(String name, String endpoint)
      throws IOException {
    String draft = scaffold(Shared.text("openapi/" + name)).success();

    assertThat(Manifests.parse(Node.parse(draft)).reads())
        .hasSizeGreaterThan(30)
        .containsKey(endpoint)
        .allSatisfy((any, read) -> assertThat(read.isIncremental()).isFalse());
    Outcome.of("validate", save("a.yaml", draft), save("b.yaml", withCandidates(draft))).success();
  }

  @ParameterizedTest
  @CsvSource({
    "contacts, contacts-list-a, Contacts, ContactID",
    "items, items-list-a, Items, ItemID",
    "purchase_orders, purchase-orders-list-b, PurchaseOrders, PurchaseOrderID"
  })
  void xerosDraftReadsItsRecordedReplies(String endpoint, String recording, String list, String id)
      throws IOException {
    String reply = Shared.text("recorded/xero/" + recording + ".json");
    api.answer(
        request -> Response.json(request.number("page", 1) == 1 ? reply : "{\"" + list + "\":[]}"));
    String draft =
        scaffold(Shared.text("openapi/xero-accounting.yaml"), "--endpoints", endpoint).success();

    for (String manifest : List.of(draft, withCandidates(draft))) {
      assertThat(
              preview(manifest, "auth.token: t0ken, param.xero_tenant_id: north").success().lines())
          .map(record -> Node.parse(record).get(id).text())
          .isEqualTo(
              Node.parse(reply).get(list).items().stream()
                  .map(record -> record.get(id).text())
                  .toList());
    }
    assertThat(draft)
        .contains(
            "id: ." + id,
            "#? If-Modified-Since",
            "token_url: 'https://identity.xero.com/connect/token'");
    assertThat(api.requests().get(0).uri()).hasPath("/api.xro/2.0/" + list);
    assertThat(api.requests().get(0).headers()).containsEntry("xero-tenant-id", "north");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      page           | type: integer, default: 1 | 1 | total: {type: integer}                     |
      page           | type: integer, minimum: 0 | 0 |                                            |
      page           | type: integer             | 0 |                                            | param.first_page: 0
      offset         | type: integer             | 0 | next: {type: string}                       |
      starting_after | type: string              | 0 | has_more: {type: boolean}                  |
      pageToken      | type: string              | 0 | meta: {properties: {cursor: {type: string}, next-token: {type: string}}} |
      at             | type: string              | 0 | links: {properties: {next: {type: string}}} |
      """)
  void aDraftReadsEachPage(
      String parameter, String schema, int first, String fields, String settings)
      throws IOException {
    api.answer(
        request -> {
          long id = request.number(parameter, first) - first + 1;
          Map<String, Object> reply =
              new HashMap<>(
                  Map.of("data", id > 3 ? List.of() : List.of(Map.of("id", id)), "total", 1));
          if (id < 3) {
            reply.put("meta", Map.of("next-token", "" + id, "cursor", "" + (id - 1)));
            reply.put("links", Map.of("next", api.url() + "/v1/orders?at=" + id));
          }
          return Response.json(JsonWriter.text(reply));
        });
    String draft =
        scaffold(spec("{in: query, name: " + parameter + ", schema: {" + schema + "}}", fields))
            .success();

    assertThat(preview(draft, settings).success().lines().distinct())
        .containsExactly("{\"id\":1}", "{\"id\":2}", "{\"id\":3}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {in: query, name: page}   |                           | param.first_page
      {in: query, name: limit}  |                           | set this endpoint's paging
      {in: query, name: cursor} |                           | set this endpoint's paging
      {$ref: gone.yaml}         |                           | set this endpoint's paging
      {in: query, name: q}      | has_more: {type: boolean} | set this endpoint's paging
      """)
  void whereAGuessCouldLosePagesTheDraftDoesNotRun(String parameter, String fields, String message)
      throws IOException {
    api.answerInTurn(Response.json("{\"data\":[{\"id\":1}]}"));

    assertThat(preview(scaffold(spec(parameter, fields)).success(), null).failure())
        .contains(message);
  }

  @Test
  void aCursorIsOffUntilItsMarksAreRemoved() throws IOException {
    api.answerInTurn(
        Response.json("{\"data\":[{\"id\":1,\"updated_at\":\"2025-02-01T00:00:00Z\"}]}"));
    String draft = scaffold(spec("{in: query, name: updated_since}", null)).success();
    assertThat(draft).doesNotContainPattern("(?m)^ *(cursor|updated_since):");

    assertThat(preview(withCandidates(draft), "start: 2025-01-02").success()).contains("\"id\":1");
    assertThat(api.requests().get(0).query("updated_since")).startsWith("2025-01-01T23:");
  }

  @Test
  void aListInsideOneRecordIsNoEndpoint() throws IOException {
    String lines = spec("", "id: {type: string}").replace("{data:", "{lines:");

    assertThat(scaffold(lines).failure()).contains("no GET answers with a list");
    assertThat(scaffold(lines.replace("{lines:", "{orders:")).success()).contains(".orders[]");
    assertThat(
            scaffold(lines.replace("{lines:", "{items:").replace("/orders", "/orders/{id}"))
                .failure())
        .contains("no GET answers with a list");
  }

  @Test
  void anotherRecordsIdIsNoKey() throws IOException {
    assertThat(scaffold(spec("", null)).success()).contains("id: .id");
    assertThat(scaffold(spec("", null).replace(" id: {", " n: {")).success())
        .doesNotContain("id: .")
        .contains("have no id");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {type: http, scheme: Basic}             | {type: basic}
      {type: apiKey, in: header, name: X-Key} | {type: api_key, header: X-Key}
      {type: apiKey, in: query, name: key}    | {type: api_key, query: key}
      {type: oauth2, flows: {clientCredentials: {tokenUrl: /token}}} | token_url: 'https://shop.invalid/token'
      {type: oauth2, flow: accessCode, tokenUrl: /t, scopes: {offline_access: a}} | scopes: [read, offline_access]
      """)
  void authFollowsTheSecuritySchemes(String scheme, String expected) throws IOException {
    String spec =
        spec("", null) + "  securitySchemes: {way: " + scheme + "}\nsecurity: [{way: [read]}]";

    assertThat(scaffold(spec).success()).contains(expected).doesNotContain("type: none");
  }

  @Test
  void onlyFilesInTheSpecsFolderAreFollowed() throws IOException {
    String parameter = "{in: query, name: %s, required: true}";
    Path outside = Path.of(save("outside.yaml", parameter.formatted("from_outside")));
    save("spec/parts/a b.yaml", "a/b: {$ref: inside.yaml}");
    save("spec/parts/inside.yaml", parameter.formatted("from_inside"));
    Files.createSymbolicLink(folder.resolve("spec/link.yaml"), outside);
    String references =
        Stream.of(
                "parts/a%20b.yaml#/a~1b",
                "../outside.yaml",
                "%2E%2E/outside.yaml",
                "link.yaml",
                outside,
                outside.toUri(),
                api.url() + "/p.yaml")
            .map(reference -> "{$ref: '" + reference + "'}")
            .collect(joining(","));

    assertThat(scaffold(spec(references, null)).success())
        .contains(
            "from_inside", "link.yaml lies outside", "/p.yaml is remote", "Loop goes in a circle")
        .doesNotContain("from_outside");
    assertThat(api.requests()).isEmpty();
  }

  @Test
  void aSpecsTextStaysText() throws IOException {
    String spec =
        spec(
                "{in: query, name: \"a\\nbase_url: b\"}, {in: query, name: \"it's #1\", required: true}",
                null)
            .replace("Shop", "\"A: 'b' {{ c }}\\Ldefaults: d\"")
            .replace("/orders", "/{{1+1}}");
    Node draft = Node.parse(scaffold(spec).success());

    assertThat(draft.get("name").text()).isEqualTo("A: 'b' {{ c }} defaults: d");
    Node read = draft.get("endpoints").fields().values().iterator().next().get("read");
    assertThat(read.get("path").text()).isEqualTo("/%7B{{ $params.p1_1 }}%7D");
    assertThat(read.get("query").fields()).containsOnlyKeys("it's #1");
  }

  @Test
  void endpointsAreChosenFromALargeSpecInJson() throws IOException {
    Object orders = Node.parse(spec("", null)).get("paths").get("/orders").value();
    Node spec =
        Node.parse(spec("", null))
            .with(
                List.of("paths"),
                IntStream.range(0, 2000).boxed().collect(toMap(i -> "/list" + i, i -> orders)));
    String json = "\uFEFF" + JsonWriter.text(spec.value());

    assertThat(scaffold(json, "--list").success().lines()).hasSize(2001);
    assertThat(
            Node.parse(scaffold(json, "--endpoints", "list7,/list199*").success())
                .get("endpoints")
                .fields())
        .hasSize(12);
    assertThat(scaffold(json, "--endpoints", "lsit7").failure()).contains("did you mean 'list7'?");
  }

  @Test
  void topIsAPageSizeOnlyBesideSkip() throws IOException {
    String parameters =
        "{in: query, name: $top, schema: {type: integer, maximum: 500}}, {in: query, name: $skip, schema: {type: integer}}";

    assertThat(scaffold(spec(parameters, "")).success()).contains("type: offset", "'$top': '500'");
    assertThat(scaffold(spec(parameters, "'@odata.nextLink': {type: string}")).success())
        .contains("type: link")
        .doesNotContain("'$top':");
  }

  static Stream<Arguments> limits() {
    String spec = spec("", null);
    String json = JsonWriter.text(Node.parse(spec).value());
    Object orders = Node.parse(spec).get("paths").get("/orders").value();
    String merged =
        IntStream.range(0, 999)
            .mapToObj(i -> "k" + i + ": 1")
            .collect(joining(", ", "x-a: &a {", "}\nx-b:\n"));
    return Stream.of(
        limit("limit of 32 MiB", 32 << 20, n -> json + " ".repeat(n - json.getBytes(UTF_8).length)),
        limit("200 levels", 200, n -> spec + "x-a: " + "[".repeat(n) + "]".repeat(n)),
        limit("limit of 200000 characters", 200_000, n -> spec + "#".repeat(n)),
        // Each line counts 1,003 values, and the rest of the spec some 2,000.
        limit("limit of 5000000 values", 4982, n -> spec + merged + "- <<: *a\n".repeat(n)),
        limit(
            "limit of 1000 for a draft",
            1000,
            n ->
                JsonWriter.text(
                    Node.parse(spec)
                        .with(
                            List.of("paths"),
                            IntStream.range(0, n)
                                .boxed()
                                .collect(toMap(i -> "/list" + i, i -> orders)))
                        .value())));
  }

  private static Arguments limit(String refusal, int most, IntFunction<String> spec) {
    return Arguments.of(refusal, most, spec);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("limits")
  void aSpecAtALimitIsDraftedAndOneAboveItRefused(
      String refusal, int most, IntFunction<String> spec) throws IOException {
    assertThat(scaffold(spec.apply(most)).success()).contains("endpoints:");
    assertThat(scaffold(spec.apply(most + 1)).failure()).contains(refusal);
  }

  @Test
  void badInputIsNamed() throws IOException {
    assertThat(scaffold("").failure()).contains("not a spec");
    assertThat(scaffold("openapi: 3.0.0").failure()).contains("no GET answers with a list");
    assertThat(scaffold("a: [b\nc: d").failure()).contains("spec.yaml: cannot be read", "line 2");

    assertThat(scaffold("a: &a [*a]").failure()).contains("no anchor is complete");

    assertThat(Outcome.of("scaffold", "--openapi", api.url()).failure()).contains("takes a file");
  }

  private static String withCandidates(String draft) {
    return draft.replaceAll("(?m)^( *)#\\? ", "$1");
  }

  private static String spec(String parameters, String fields) {
    return SPEC.replace("PARAMETERS", parameters).replace("FIELDS", requireNonNullElse(fields, ""));
  }

  private Outcome scaffold(String spec, String... options) throws IOException {
    return Outcome.of(
        Stream.concat(
                Stream.of("scaffold", "--openapi", save("spec/spec.yaml", spec)),
                Stream.of(options))
            .toArray(String[]::new));
  }

  private Outcome preview(String manifest, String settings) throws IOException {
    String link =
        """
        name: trial
        source: {connector.class: ApiSourceConnector, base.url: '%s', adapter.manifest: %s, %s}
        destination: {topic: trial}
        """
            .formatted(api.url(), JsonWriter.text(manifest), requireNonNullElse(settings, ""));
    return Outcome.of("preview", save("link.yaml", link), "--json", "--limit", "100");
  }

  private String save(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text).toString();
  }
}
