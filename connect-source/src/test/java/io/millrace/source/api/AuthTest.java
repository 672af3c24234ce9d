package io.millrace.source.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import java.util.Base64;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AuthTest extends ApiFixture {
  private static final String KEY = "k+e/y=9";
  private static final String IN_QUERY = "{type: api_key, query: key}";
  private static final String BY_LINK =
      "{path: /items, headers: {X-Tenant: acme}, records: '.items[]', id: .id, paging: {type: link, next: .next}}";

  @AutoClose private final FakeApi elsewhere = new FakeApi();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{type: bearer} | Authorization | Bearer k+e/y=9",
        "{type: api_key, header: X-Key} | X-Key | k+e/y=9",
        "[{type: basic}, {type: api_key, header: Authorization, prefix: 'Token '}] | Authorization | Token k+e/y=9"
      })
  void sendsTheTokenInAHeader(String auth, String header, String expected)
      throws InterruptedException {
    assertThat(firstRequest("adapter.set.auth", auth, "auth.token", KEY).headers())
        .containsEntry(header, expected);
  }

  @Test
  void sendsTheKeyInTheQuery() throws InterruptedException {
    assertThat(firstRequest("adapter.set.auth", IN_QUERY, "auth.token", KEY).query("key"))
        .isEqualTo(KEY);
  }

  @Test
  void sendsBasicCredentialsAsTheyAre() throws InterruptedException {
    String header =
        firstRequest(
                "adapter.set.auth.type",
                "basic",
                "auth.username",
                "ann",
                "auth.password",
                "a+b/c%d:é")
            .headers()
            .get("Authorization");

    assertThat(header)
        .isEqualTo("Basic " + Base64.getEncoder().encodeToString("ann:a+b/c%d:é".getBytes(UTF_8)));
  }

  @Test
  void anErrorThatQuotesTheRequestShowsNoKey() {
    api.answer(
        request ->
            Response.status(400, "cannot serve " + request.uri() + " for " + request.query("key")));
    startOnce(LIST, "adapter.set.auth", IN_QUERY, "auth.token", KEY);

    assertThatThrownBy(worker::next)
        .hasMessageEndingWith("cannot serve /api/v2/items?key=[redacted] for [redacted]")
        .hasNoCause();
  }

  @Test
  void aLinkThatEchoesTheKeyIsNotStored() throws InterruptedException {
    api.answerInTurn(items("'next':'?page=2&key=k%2Be/y%3D9'", 1), items("", 2));
    startOnce(BY_LINK, "adapter.set.auth", IN_QUERY, "auth.token", KEY);

    assertThat(worker.run())
        .hasSize(2)
        .allSatisfy(record -> assertThat(record.sourceOffset().toString()).doesNotContain("key"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{type: bearer}", "{type: api_key, header: X-Key}", IN_QUERY})
  void anotherOriginGetsNoCredential(String auth) {
    api.answerInTurn(Response.status(302, "").header("Location", elsewhere.url() + "/signed"));
    elsewhere.answerInTurn(items("'next':'/more'", 1), Response.status(401, "who?"));
    startOnce(BY_LINK, "adapter.set.auth", auth, "auth.token", KEY);

    assertThatThrownBy(worker::run).hasMessageContainingAll(elsewhere.url(), api.url());
    assertThat(elsewhere.requests())
        .hasSize(2)
        .allSatisfy(
            request -> {
              assertThat(request.uri().getQuery()).isNull();
              assertThat(request.headers())
                  .doesNotContainKeys("Authorization", "X-Key", "X-Tenant");
            });
  }

  private FakeApi.Request firstRequest(String... settings) throws InterruptedException {
    api.answerInTurn(items(""));
    startOnce(LIST, settings);
    worker.run();
    return api.requests().get(0);
  }
}
