package io.millrace.common.adapter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.nimbusds.jose.crypto.factories.DefaultJWSVerifierFactory;
import com.nimbusds.jwt.SignedJWT;
import io.millrace.common.config.SettingException;
import io.millrace.common.http.Reply;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OAuthTest extends ClientFixture {
  private static final String OAUTH = "auth: {type: oauth2}";
  private static final String[] CLIENT = {
    "auth.client.id", "app", "auth.client.secret", "hush-hush"
  };

  @BeforeEach
  void answer() {
    api.answerInTurn(OK);
    issuer.answerInTurn(token("first-token"), token("second-token"));
  }

  @Test
  void theManifestShapesTheTokenRequestAndPlacesTheToken() throws InterruptedException {
    Map<String, String> config =
        config(
            """
            params: {realm: {default: eu}, none: {}}
            auth:
              type: oauth2
              token_url: %s/{{ $params.realm }}/token
              authorize_url: https://shop.invalid/consent
              scopes: [read, write]
              token_params: {audience: '{{ $params.realm }}', absent: '{{ $params.none }}'}
              token_headers: {User-Agent: shop-bot}
              prefix: 'Shop-token '
            """
                .formatted(issuer.url()),
            CLIENT);
    config.remove("auth.token.url");

    start(config).get();

    assertThat(issuer.requests())
        .singleElement()
        .satisfies(
            request -> {
              assertThat(request.uri()).hasPath("/eu/token");
              assertThat(request.body())
                  .isEqualTo("grant_type=client_credentials&scope=read+write&audience=eu");
              assertThat(request.headers())
                  .containsEntry("User-Agent", "shop-bot")
                  .containsEntry("Accept", "application/json");
            });
    assertThat(header("Authorization", api)).containsExactly("Shop-token first-token");
  }

  @Test
  void manyRequestsShareOneTokenAndOneRenewal() throws Exception {
    Caller caller = start(OAUTH, CLIENT);
    together(16, caller);
    api.answer(
        request ->
            request.headers().get("Authorization").contains("first")
                ? Response.status(401, "")
                : OK);

    together(16, caller);

    assertThat(issuer.requests()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.05", "\"0.05\""})
  void aTokenIsRenewedByTheClock(String life) {
    issuer.answerInTurn(
        Response.json("{\"access_token\":\"brief\",\"expires_in\":" + life + "}"),
        token("lasting"));
    Caller caller = start(OAUTH, CLIENT);

    await()
        .until(
            () -> caller.get() != null && header("Authorization", api).contains("Bearer lasting"));

    assertThat(issuer.requests()).hasSize(2);
  }

  @Test
  void anOutageOfTheTokenEndpointIsWaitedOut() throws InterruptedException {
    issuer.answerInTurn(
        Response.status(503, ""),
        Response.status(429, ""),
        Response.half("{}", Duration.ZERO),
        token("late"));

    start(OAUTH, CLIENT).get();

    assertThat(header("Authorization", api)).containsExactly("Bearer late");
  }

  @Test
  void theTokenEndpointsRedirectIsNotFollowed() {
    issuer.answerInTurn(Response.status(307, "").header("Location", api.url()));

    assertThatThrownBy(start(OAUTH, CLIENT)::get)
        .hasMessageContaining("answered 307 and gave no token");
    assertThat(api.requests()).isEmpty();
  }

  @Test
  void aStopReleasesWhoeverWaitsForAToken() {
    issuer.answerInTurn(Response.half("{}", Duration.ofMinutes(5)));
    Caller caller = start(OAUTH, CLIENT);
    Future<Reply> waiting = threads.submit(caller::get);
    await().until(() -> !issuer.requests().isEmpty());

    caller.close();

    assertThatThrownBy(waiting::get).hasCauseInstanceOf(InterruptedException.class);
  }

  @ParameterizedTest
  @CsvSource({"RSA, 2048, RS256", "EC, 256, ES256"})
  void theJwtBearerGrantSendsASignedAssertion(String kind, int bits, String algorithm)
      throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(kind);
    generator.initialize(bits);
    KeyPair keys = generator.generateKeyPair();
    String pem =
        "-----BEGIN PRIVATE KEY-----\\n"
            + Base64.getMimeEncoder().encodeToString(keys.getPrivate().getEncoded())
            + "\\n-----END PRIVATE KEY-----";

    start(
            "auth: {type: oauth2, claims: {scope: mail}}",
            "auth.client.id",
            "robot",
            "auth.username",
            "ann",
            "auth.private.key",
            pem,
            "auth.private.key.id",
            "key-7")
        .get();

    FakeApi.Request request = issuer.requests().get(0);
    SignedJWT jwt = SignedJWT.parse(request.form("assertion"));
    assertThat(request.form("grant_type")).isEqualTo("urn:ietf:params:oauth:grant-type:jwt-bearer");
    assertThat(
            jwt.verify(
                new DefaultJWSVerifierFactory()
                    .createJWSVerifier(jwt.getHeader(), keys.getPublic())))
        .isTrue();
    assertThat(jwt.getHeader().toJSONObject())
        .containsEntry("alg", algorithm)
        .containsEntry("kid", "key-7");
    assertThat(jwt.getPayload().toJSONObject())
        .containsAllEntriesOf(
            Map.of("iss", "robot", "sub", "ann", "aud", issuer.url() + "/token", "scope", "mail"));
    assertThat(jwt.getJWTClaimsSet().getExpirationTime()).isInTheFuture();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{type: oauth2} | auth.client.secret | '' | auth.client.secret: is required",
        "[{type: bearer}, {type: oauth2}] | auth.client.id | '' | auth.client.id: is required",
        "{type: oauth2, grants: refresh_token} | auth.token | '' | auth.refresh.token: is required",
        "{type: oauth2} | auth.token.url | '' | auth.token.url: is required",
        "{type: oauth2} | auth.token.url | http://a:hunter2@b | auth.token.url: the address must",
        "{type: oauth2} | auth.private.key | hunter2 | auth.private.key: must be PEM",
        "{type: oauth2, rotates: true} | auth.refresh.token | hunter2 | kafka.bootstrap.servers: is required",
        "{type: oauth2} | state.secret | hunter2 | state.secret: needs at least 16",
        "{type: oauth2} | kafka.sasl.mechanisn | hunter2 | did you mean 'sasl.mechanism'",
        "{type: oauth2} | kafka.ssl.keystore.location | /keys.p12 | MILLRACE_FILE_ROOTS",
        "{type: oauth2} | ssl.keystore.location | /keys.p12 | MILLRACE_FILE_ROOTS",
        "{type: oauth2} | proxy.url | socks5://a:hunter2@b | proxy.url: must be http://",
        "{type: oauth2} | rate.limit.group | shop | rate.limit.group: needs rate.limit"
      })
  void validationNamesWhatIsWrong(String auth, String setting, String value, String problem) {
    Map<String, String> config = config("auth: " + auth, CLIENT);
    config.put(setting, value);

    assertThatThrownBy(() -> validate(config))
        .isInstanceOf(SettingException.class)
        .hasMessageContaining(problem)
        .hasMessageNotContaining("hunter2");
  }
}
