package io.millrace.source.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A source's tokens, from the token endpoint to the task's status. */
class TokenTest extends ApiFixture {
  private static final String SECRET = "a+b/c%d:e";
  private static final String SEARCH =
      "{method: POST, path: /search, body: {q: all}, records: '.items[]', id: .id}";

  @AutoClose private final FakeApi issuer = new FakeApi();

  @BeforeEach
  void issueTokens() {
    issuer.answer(
        request ->
            Response.json("{\"access_token\":\"run/time+" + issuer.requests().size() + "\"}"));
  }

  @Test
  void aTokenWithNoLifeServesUntilItIsRefusedAndIsRenewedOnce() throws InterruptedException {
    Response refusal = Response.status(403, "{}");
    api.answer(
        request ->
            api.requests().size() == 6 || api.requests().size() > 7 ? refusal : items("", 1));
    start(
        SEARCH, oauth("adapter.set.responses", "[{when: '$status == 403', then: reauthenticate}]"));

    for (int run = 0; run < 6; run++) {
      worker.run();
    }

    assertThatThrownBy(worker::run).hasMessageContaining("answered 403");
    assertThat(api.requests())
        .allSatisfy(request -> assertThat(request.body()).isEqualTo("{\"q\":\"all\"}"))
        .extracting(
            request -> request.headers().get("Authorization").replace("Bearer run/time+", ""))
        .containsExactly("1", "1", "1", "1", "1", "1", "2", "2", "3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a-refresh-token"})
  void anErrorWithStatus200FailsBeforeAnyCall(String refreshToken) {
    issuer.answerInTurn(
        Response.json(
            "{\"error\":\"invalid_client\",\"error_description\":\"not " + SECRET + "\"}"));
    startOnce(LIST, oauth("auth.refresh.token", refreshToken));

    assertThatThrownBy(worker::next)
        .hasMessageContaining("answered 200 and gave no token: invalid_client: not [redacted]");
    assertThat(api.requests()).isEmpty();
  }

  @Test
  void theClientSecretIsFormEncodedInsideTheHeader() throws InterruptedException {
    FakeApi.Request request = tokenRequest("header");

    assertThat(
            new String(
                Base64.getDecoder().decode(request.headers().get("Authorization").substring(6)),
                UTF_8))
        .isEqualTo("my%3Aapp:a%2Bb%2Fc%25d%3Ae");
    assertThat(request.form("client_secret")).isNull();
  }

  @Test
  void theClientSecretArrivesIntactInTheBody() throws InterruptedException {
    FakeApi.Request request = tokenRequest("body");

    assertThat(List.of(request.form("client_id"), request.form("client_secret")))
        .containsExactly("my:app", SECRET);
    assertThat(request.headers()).doesNotContainKey("Authorization");
  }

  @Test
  void aTokenThatTheApiQuotesIsNotInTheStatus() {
    api.answerInTurn(Response.status(400, "run/time+1 run%2Ftime%2B1"));
    startOnce(LIST, oauth());

    assertThatThrownBy(worker::next).hasMessageEndingWith("[redacted] [redacted]");
  }

  @Test
  void aLinkThatEchoesTheTokenIsNotStored() throws InterruptedException {
    api.answerInTurn(items("'next':'?access_token=run%2Ftime%2B1'", 1), items("", 2));
    startOnce(
        "{path: /items, records: '.items[]', id: .id, paging: {type: link, next: .next}}", oauth());

    assertThat(worker.run())
        .hasSize(2)
        .allSatisfy(
            record -> assertThat(record.sourceOffset().toString()).doesNotContain("access_token"));
  }

  private FakeApi.Request tokenRequest(String clientAuth) throws InterruptedException {
    api.answerInTurn(items(""));
    startOnce(LIST, oauth("adapter.set.auth.client_auth", clientAuth));
    worker.run();
    return issuer.requests().get(0);
  }

  private String[] oauth(String... more) {
    return Stream.concat(
            Stream.of(
                "adapter.set.auth.type",
                "oauth2",
                "auth.token.url",
                issuer.url(),
                "auth.client.id",
                "my:app",
                "auth.client.secret",
                SECRET),
            Stream.of(more))
        .toArray(String[]::new);
  }
}
