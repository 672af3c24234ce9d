package io.millrace.source.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.testing.FakeApi.Response;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Endpoints that take more than one kind of request. */
class RelatedReadsTest extends ApiFixture {
  private static final String CHILDREN =
      """
      {parent: boxes, path: '/boxes/{{ $parent.id }}/items', query: {at: '{{ $page }}'}, records: '.items[]', id: .id,
       paging: {type: token, next: .next}, normalize: '. + {box: $parent.id}', responses: [{when: '$status == 404', then: skip}]}""";
  private static final String BOXES = "adapter.set.endpoints.boxes.read";

  private final Map<String, Response> replies = new ConcurrentHashMap<>();

  @BeforeEach
  void serveReplies() {
    api.answer(
        request ->
            replies.getOrDefault(
                request
                    .uri()
                    .toString()
                    .substring("/api/v2".length())
                    .replaceAll("[?&]since=[^&]*", ""),
                Response.status(404, "")));
  }

  @Test
  void aNestedListThatIsCutShortCanBeHadInFullAfterTheLoadAndAfterAChange()
      throws InterruptedException {
    replies.putAll(
        Map.of(
            "/boxes",
            items("", 1),
            "/events",
            json("[]"),
            "/boxes/1/items",
            items("'next':'A'", LongStream.rangeClosed(1, 10).toArray()),
            "/boxes/1/items?at=A",
            items("", 11, 12, 13, 14)));
    String[] settings = {
      "endpoints",
      "items",
      BOXES,
      """
    {path: /boxes, records: '.items[]', id: .id, changes: {path: /events, query: {since: '{{ $from }}'},
     records: '.[]', id: .box.id, normalize: .box, cursor: {field: .at, format: epoch_seconds, order: descending}}}"""
    };
    String read =
        CHILDREN.replace("parent: boxes", "parent: {endpoint: boxes, changed_only: true}");
    startOnce(read, settings);
    assertThat(worker.run()).hasSize(14);
    startOnce(read, settings);
    assertThat(worker.run()).isEmpty();

    replies.put("/events", json("[{'at':" + Instant.now().getEpochSecond() + ",'box':{'id':1}}]"));
    startOnce(read, settings);

    assertThat(worker.run()).hasSize(14);
  }

  @Test
  void aDetailIsReadAgainWhileItsStubCouldHideAnEdit() throws InterruptedException {
    String tomorrow = LocalDate.now(ZoneOffset.UTC).plusDays(1).toString();
    replies.putAll(
        Map.of(
            "/items",
            json("[{'id':1,'at':'2020-01-01'},{'id':2,'at':'" + tomorrow + "'}]"),
            "/items/1",
            json("{}"),
            "/items/2",
            json("{}")));
    start(
        "{path: /items, records: '.[]', id: .id, cursor: {field: .at, format: yyyy-MM-dd, lookback: 9999d}, detail: {path: '/items/{{ $id }}'}}");

    assertThat(worker.runKeys()).containsExactly("1", "2");
    assertThat(worker.runKeys()).containsExactly("2");
  }

  @Test
  void aParentOrDetailThatCannotBeAskedForStopsNoOther() throws InterruptedException {
    replies.putAll(
        Map.of(
            "/boxes",
            json("{'items':[{'id':1},{'id':2,'slug':'b'}]}"),
            "/b",
            json("{'items':[{'id':21},{'id':22,'slug':'d'}]}"),
            "/d",
            json("{}")));
    startOnce(
        "{parent: boxes, path: '/{{ $parent.slug }}', records: '.items[]', id: .id, detail: {path: '/{{ $record.slug }}'}}",
        BOXES,
        LIST.replace("/items", "/boxes"),
        "endpoints",
        "items",
        "errors.topic",
        "bad");

    assertThat(List.of(worker.next(), worker.next(), worker.next()))
        .extracting(record -> record.topic() + " " + record.key())
        .containsExactly("bad 1", "bad 21", "shop.items 22");
  }

  @Test
  void aParentGetsTheStartAndTheFieldsThatItNeeds() throws InterruptedException {
    api.answer(
        request -> request.uri().getPath().endsWith("/fields") ? json("['a']") : items("", 1));
    startOnce(
        CHILDREN,
        BOXES,
        """
    {path: /boxes, query: {f: '{{ $fields }}', since: '{{ $from }}', until: '{{ $to }}'}, records: '.items[]', id: .id,
     discover: {path: /fields, select: .}, cursor: {field: .at, max_window: 60d}}""",
        "endpoints",
        "items",
        "start",
        "30d");

    assertThat(worker.runKeys()).containsExactly("1");
    assertThat(api.requests().get(1).query("f")).isEqualTo("a");
  }

  @Test
  void childrenArePagedAfreshForEachParent() throws InterruptedException {
    replies.putAll(
        Map.of(
            "/boxes",
            items("", 1, 2, 3, 9007199254740993L),
            "/boxes/1/items",
            items("'next':'A'", 11),
            "/boxes/1/items?at=A",
            items("'next':'B'", 12),
            "/boxes/1/items?at=B",
            items("", 13),
            "/boxes/2/items",
            items(""),
            "/boxes/9007199254740993/items",
            items("", 41)));
    start(CHILDREN, BOXES, LIST.replace("/items", "/boxes"), "endpoints", "items");

    List<SourceRecord> records = worker.run();

    assertThat(records).extracting(SourceRecord::key).containsExactly("11", "12", "13", "41");
    assertThat(records.get(3).value()).isEqualTo(Map.of("id", 41L, "box", 9007199254740993L));
    assertThat(worker.run()).hasSize(4);
  }

  @Test
  void withoutParentsNoChildIsAskedFor() throws InterruptedException {
    replies.put("/boxes", items(""));
    startOnce(CHILDREN, BOXES, LIST.replace("/items", "/boxes"), "endpoints", "items");

    assertThat(worker.run()).isEmpty();
    assertThat(requested()).containsExactly("/api/v2/boxes");
  }

  @Test
  void onlyTheChildrenOfChangedParentsAreReadAgain() throws InterruptedException {
    replies.putAll(
        Map.of(
            "/boxes",
            json("[{'id':1,'at':1},{'id':2,'at':2}]"),
            "/boxes/1/items",
            items("", 11),
            "/boxes/2/items",
            items("", 21)));
    String[] settings = {
      BOXES,
      "{path: /boxes, records: '.[]', id: .id, cursor: {field: .at, format: number}}",
      "endpoints",
      "items"
    };
    String read =
        CHILDREN.replace("parent: boxes", "parent: {endpoint: boxes, changed_only: true}");
    startOnce(read, settings);
    assertThat(worker.runKeys()).containsExactly("11", "21");

    replies.putAll(
        Map.of(
            "/boxes",
            json("[{'id':1,'at':3},{'id':2,'at':2}]"),
            "/boxes/1/items",
            items("", 11, 12)));
    startOnce(read, settings);

    assertThat(worker.runKeys()).containsExactly("11", "12");
  }

  @Test
  void aChildsCursorIsKeptForEachParent() throws InterruptedException {
    replies.putAll(
        Map.of(
            "/boxes",
            items("", 1),
            "/boxes/1/items",
            items("", 5, 9),
            "/boxes/2/items",
            items("", 3)));
    String[] settings = {BOXES, LIST.replace("/items", "/boxes"), "endpoints", "items"};
    String read =
        "{parent: boxes, path: '/boxes/{{ $parent.id }}/items', query: {since: '{{ $from }}'}, records: '.items[]', id: .id, cursor: {field: .id, format: number}}";
    startOnce(read, settings);
    worker.run();

    replies.put("/boxes", items("", 1, 2));
    startOnce(read, settings);

    assertThat(worker.runKeys()).contains("3").doesNotContain("5");
    assertThat(requested()).endsWith("/api/v2/boxes/1/items?since=9", "/api/v2/boxes/2/items");
  }

  @Test
  void detailsTurnIdsIntoRecordsOneByOne() throws InterruptedException {
    replies.putAll(
        Map.of(
            "/items",
            items("", 1, 2, 3),
            "/items/1",
            json("{'body':'a'}"),
            "/items/3",
            json("{'body':'c'}")));
    startOnce(
        LIST.replace(
            "}",
            ", detail: {path: '/items/{{ $id }}', responses: [{when: '$status == 404', then: skip}]}}"));

    assertThat(worker.run())
        .extracting(record -> record.key() + "=" + record.value())
        .containsExactly("1={body=a}", "3={body=c}");
  }

  @Test
  void detailsComeInBatchesWithTheDiscoveredFields() throws InterruptedException {
    replies.putAll(
        Map.of(
            "/items",
            items("", 1, 2, 3),
            "/fields",
            json("[{'name':'a'},{'name':'b'}]"),
            "/read?id=1&id=2&f=a&f=b",
            json("[{'id':2,'a':'y'},{'id':1,'a':'x'}]"),
            "/read?id=3&f=a&f=b",
            json("[{'id':3,'a':'z'}]")));
    startOnce(
        LIST.replace(
            "}",
            ", discover: {path: /fields, select: '.[].name'}, detail: {path: /read, query: {id: '{{ $ids }}', f: '{{ $fields }}'}, batch: 2, records: '.[]'}}"));

    assertThat(worker.run())
        .extracting(record -> record.key() + "=" + ((Map<?, ?>) record.value()).get("a"))
        .containsExactly("1=x", "2=y", "3=z");
  }

  @Test
  void changesTakeOverAfterTheLoadAndGoOutOldestFirst() throws InterruptedException {
    long now = Instant.now().getEpochSecond();
    replies.putAll(
        Map.of(
            "/items",
            items("", 1, 2),
            "/events",
            json(
                "[{'at':%d,'type':'deleted','o':{'id':2}},{'at':%1$d,'o':{'id':1,'v':'c'}},{'at':%d,'o':{'id':1,'v':'b'}},{'at':5,'o':{'id':1,'v':'a'}}]"
                    .formatted(now, now - 1))));
    start(
        LIST.replace(
            "}",
            """
        , changes: {path: /events, query: {since: '{{ $from }}'}, records: '.[]', id: .o.id, deleted: '.type == "deleted"', normalize: .o,
          cursor: {field: .at, format: epoch_seconds, order: descending, retention: 30d}}}"""));

    assertThat(worker.run())
        .extracting(record -> record.key() + "=" + record.value())
        .containsExactly("1={id=1}", "2={id=2}", "1={id=1, v=b}", "1={id=1, v=c}", "2=null");
    assertThat(worker.run()).isEmpty();
    assertThat(requested()).containsOnlyOnce("/api/v2/items");
  }

  @Test
  void anOpaqueCursorStartsBeforeTheLoadAndAnExpiredOneLoadsAgain() throws InterruptedException {
    replies.putAll(
        Map.of(
            "/profile",
            json("{'h':'070'}"),
            "/items",
            items("", 1),
            "/history?h=070",
            items("'h':'080'", 2)));
    String read =
        LIST.replace(
            "}",
            """
        , changes: {path: /history, query: {h: '{{ $from }}'}, records: '.items[]', id: .id, responses: [{when: '$status == 404', then: restart}],
          cursor: {format: token, next: .h, initial: {path: /profile, select: .h}}}}""");
    startOnce(read);
    assertThat(worker.runKeys()).containsExactly("1", "2");
    assertThat(requested())
        .containsExactly("/api/v2/profile", "/api/v2/items", "/api/v2/history?h=070");
    assertThat(worker.storedOffset()).containsEntry("changes.token", "080");

    startOnce(read);
    assertThatThrownBy(worker::next).hasMessageContaining("no longer knows the stored position");
    startOnce(read, "on.gap", "report");
    assertThat(worker.runKeys()).containsExactly("1", "2");
  }

  private static Response json(String singleQuoted) {
    return Response.json(singleQuoted.replace('\'', '"'));
  }
}
