package io.millrace.source.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PagingTest extends ApiFixture {
  private static final String BY_TOKEN = paged("{type: token, next: .next}");

  @Test
  void pageNumbersEndOnAnEmptyPageAndNotOnAShortOne() throws InterruptedException {
    api.answerInTurn(items("", 1, 2), items("", 3), items("", 4, 5), items(""));
    startOnce(paged("{type: page}"));

    assertThat(worker.runKeys()).containsExactly("1", "2", "3", "4", "5");
    assertThat(api.requests())
        .extracting(request -> request.query("at"))
        .containsExactly("1", "2", "3", "4");
  }

  @Test
  void anOffsetMovesByWhatArrivedAndEndsAtTheTotal() throws InterruptedException {
    api.answerInTurn(items("'total':3", 1, 2), items("'total':3", 3));
    startOnce(paged("{type: offset, total: .total}"));

    assertThat(worker.runKeys()).containsExactly("1", "2", "3");
    assertThat(requested()).containsExactly("/api/v2/items?at=0", "/api/v2/items?at=2");
  }

  @Test
  void aTokenMayComeFromTheLastRecord() throws InterruptedException {
    api.answerInTurn(items("'more':true", 1, 9007199254740993L), items("'more':false", 3));
    startOnce(paged("{type: token, next: $last.id, more: .more}"));

    assertThat(worker.runKeys()).containsExactly("1", "9007199254740993", "3");
    assertThat(requested()).containsExactly("/api/v2/items", "/api/v2/items?at=9007199254740993");
  }

  @Test
  void anEmptyPageWithATokenGoesOnAndAnEmptyTokenEnds() throws InterruptedException {
    api.answerInTurn(items("'next':'A'"), items("'next':''", 1, 2));
    startOnce(BY_TOKEN);

    assertThat(worker.runKeys()).containsExactly("1", "2");
  }

  @Test
  void linksAreResolvedAndSentUnchanged() throws InterruptedException {
    api.answerInTurn(
        items("", 1)
            .header(
                "Link",
                "<"
                    + api.url()
                    + "/api/v2/items?n=5&page=2>; rel=\"next\", <https://shop.invalid/>; rel=\"last\""),
        items("", 2)
            .header("Link", "</first>; rel=prev")
            .header("Link", "</api/v2/items?page=3&f=a,b>; rel=next"),
        items("", 3).header("Link", "<?page=4&q=a%20b>; title=\"x\"; rel=\"next last\""),
        items("", 4));
    startOnce(
        "{path: /items, query: {n: 5}, records: .items, id: .id, paging: {type: link, stable: true}}");

    assertThat(worker.runKeys()).containsExactly("1", "2", "3", "4");
    assertThat(requested())
        .containsExactly(
            "/api/v2/items?n=5",
            "/api/v2/items?n=5&page=2",
            "/api/v2/items?page=3&f=a,b",
            "/api/v2/items?page=4&q=a%20b");
  }

  @Test
  void tokensThatGoInACircleFailTheRead() {
    api.answer(
        request ->
            "A".equals(request.query("at")) ? items("'next':'B'", 2) : items("'next':'A'", 1));
    startOnce(BY_TOKEN);

    assertThatThrownBy(worker::run).hasMessageContaining("the same next page twice");
  }

  @Test
  void anApiThatIgnoresThePageFailsTheRead() {
    api.answerInTurn(items("", 1, 2));
    startOnce(paged("{type: page}"));

    assertThatThrownBy(worker::run).hasMessageContaining("the same records on page after page");
  }

  @Test
  void moreWithoutAWayToItFailsTheRead() {
    api.answerInTurn(items("'more':true", 1));
    startOnce(paged("{type: token, next: .next, more: .more}"));

    assertThatThrownBy(worker::run).hasMessageContaining("gives no way to them");
  }

  @Test
  void aRestartGoesOnFromTheStoredPage() throws InterruptedException {
    api.answer(
        request -> request.query("at") == null ? items("'next':'A'", 1, 2) : items("", 3, 4));
    startOnce(BY_TOKEN);
    for (int i = 0; i < 3; i++) {
      worker.next();
    }

    startOnce(BY_TOKEN);

    assertThat(worker.runKeys()).containsExactly("3", "4");
  }

  @Test
  void aStoredTokenThatHasExpiredStartsTheReadAgain() throws InterruptedException {
    api.answer(
        request -> request.query("at") == null ? items("", 1, 2) : Response.status(400, "expired"));
    worker.store(
        Map.of("adapter", "shop", "endpoint", "items"),
        Map.of("version", 1L, "page", "{\"page\":\"dead\"}"));
    startOnce(BY_TOKEN);

    assertThat(worker.runKeys()).containsExactly("1", "2");
    assertThat(requested()).containsExactly("/api/v2/items?at=dead", "/api/v2/items");
  }

  @Test
  void valuesStayTextWhereverTheyLand() throws InterruptedException {
    api.answerInTurn(items(""));
    String text = "a/b?c#d&e=f+\"g\"";
    startOnce(
        """
        {method: POST, path: '/stores/{{ $params.store }}/items', query: {q: '{{ $params.store }}', f: '{{ $fields }}'},
         body: {q: '{{ $params.store }}', n: 5, after: '{{ $page }}'}, records: '.items[]'}""",
        "adapter.set.params.store.required",
        "true",
        "param.store",
        text,
        "fields",
        "x,y");

    worker.run();

    FakeApi.Request request = api.requests().get(0);
    assertThat(request.uri().getRawPath())
        .isEqualTo("/api/v2/stores/a%2Fb%3Fc%23d%26e%3Df%2B%22g%22/items");
    assertThat(request.query("q")).isEqualTo(text);
    assertThat(request.uri().getRawQuery()).endsWith("&f=x&f=y");
    assertThat(request.body()).isEqualTo("{\"q\":\"a/b?c#d&e=f+\\\"g\\\"\",\"n\":5}");
  }

  // Pages that can shift are the business of SweepsTest.
  private static String paged(String paging) {
    return "{path: /items, query: {at: '{{ $page }}'}, records: '.items[]', id: .id, paging: "
        + paging.replace("}", ", stable: true}")
        + "}";
  }
}
