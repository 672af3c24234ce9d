package io.millrace.source.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import java.util.Base64;
import java.util.Map;
import org.apache.kafka.common.config.ConfigValue;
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

  @ParameterizedTest
  @CsvSource({
    "ann, s3cret, cannot X: ann s3cret, cannot X: ann [redacted]",
    "k3y, X, cannot X: k3y, cannot X: [redacted]",
    "a-key-as-the-user, api_token, cannot X: a-key-as-the-user, cannot X: [redacted]"
  })
  void aUserIsHiddenWhereItMayBeTheKey(String user, String password, String reply, String shown) {
    api.answerInTurn(Response.status(400, reply));
    startOnce(
        LIST, "adapter.set.auth.type", "basic", "auth.username", user, "auth.password", password);

    assertThatThrownBy(worker::next).hasMessageEndingWith(shown);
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

  @Test
  void aRedirectThatCopiesTheKeyLosesIt() throws InterruptedException {
    api.answer(
        request ->
            Response.status(302, "")
                .header(
                    "Location",
                    elsewhere.url() + "/file?sig=a%20b&" + request.uri().getRawQuery()));
    elsewhere.answerInTurn(items("", 1));
    startOnce(LIST, "adapter.set.auth", IN_QUERY, "auth.token", KEY);

    assertThat(worker.runKeys()).containsExactly("1");
    assertThat(elsewhere.requests().get(0).uri()).hasToString("/file?sig=a%20b");
  }

  @Test
  void aLinkToAnotherPortGetsNoTokenAndItsRefusalRenewsNone() {
    api.answerInTurn(
        Response.json("{\"access_token\":\"granted\"}"),
        items("'next':'" + elsewhere.url() + "/more'", 1));
    elsewhere.answerInTurn(Response.status(401, "who?"));
    startOnce(
        BY_LINK,
        "adapter.set.auth.type",
        "oauth2",
        "auth.token.url",
        api.url(),
        "auth.client.id",
        "app",
        "auth.client.secret",
        KEY);

    assertThatThrownBy(worker::run).hasMessageContainingAll(elsewhere.url(), api.url());
    assertThat(api.requests()).hasSize(2);
    assertThat(elsewhere.requests())
        .singleElement()
        .satisfies(request -> assertThat(request.headers()).doesNotContainKey("Authorization"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{type: bearer, tokn: hunter2} | auth.tokn",
        "{type: bearer, token hunter2} | begins with 'token'",
        "{type: bearer, token=hunter2} | begins with 'token'",
        "{type: bearer hunter2} | auth.type",
        "{type: api_key, header: 'X-Key: hunter2'} | auth.header",
        "{type: oauth2, token_url: 'hunter2@shop'} | auth.token_url"
      })
  void aTypingErrorInAuthNamesTheFieldAndShowsNoCredential(String auth, String field) {
    Map<String, String> config =
        config(LIST, "adapter.set.auth", auth, "auth.client.id", "app", "auth.client.secret", KEY);

    assertThat(new ApiSourceConnector().validate(config).configValues())
        .flatMap(ConfigValue::errorMessages)
        .singleElement()
        .asString()
        .contains(field)
        .doesNotContain("hunter2");
  }

  private FakeApi.Request firstRequest(String... settings) throws InterruptedException {
    api.answerInTurn(items(""));
    startOnce(LIST, settings);
    worker.run();
    return api.requests().get(0);
  }
}
