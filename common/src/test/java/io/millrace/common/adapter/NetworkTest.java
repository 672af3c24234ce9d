package io.millrace.common.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.common.http.Reply;
import io.millrace.testing.FakeApi;
import io.millrace.testing.FakeApi.Response;
import io.millrace.testing.MutualTls;
import io.millrace.testing.Servers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.zip.GZIPOutputStream;
import okhttp3.RequestBody;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkTest extends ClientFixture {
  @AutoClose private final FakeApi other = new FakeApi();

  @Test
  void aClientCertificateIsShownOnlyToItsOwnOrigin(@TempDir Path folder)
      throws IOException, GeneralSecurityException, InterruptedException {
    try (MutualTls server = new MutualTls(folder, "{}")) {
      Map<String, String> config = config("", "retry.attempts", "1");
      config.putAll(server.pemSettings());
      api.answerInTurn(Response.status(302, "").header("Location", server.url()));
      assertThatThrownBy(start(config)::get)
          .cause()
          .hasMessageContainingAll(server.url(), "no whole reply");

      config.put("base.url", server.url());

      assertThat(start(config).get().status()).isEqualTo(200);
    }
  }

  @Test
  void aReplyIsUnpackedThoughTheRequestAsksForGzipItself()
      throws IOException, InterruptedException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write("[1]".getBytes(UTF_8));
    }
    api.answerInTurn(Response.bytes(200, packed.toByteArray()).header("Content-Encoding", "gzip"));
    Caller caller = start("", "retry.attempts", "1");

    assertThat(
            caller.client().fetch(caller.to("/").header("Accept-Encoding", "gzip").build()).json())
        .isEqualTo(List.of(1L));
  }

  @Test
  void theProxyCarriesRequestsAndTokenRequests() throws InterruptedException {
    other.answerInTurn(token("by-proxy"), Response.status(400, "p@ss-word is wrong"));
    Caller caller =
        start(
            "auth: {type: oauth2}",
            "auth.client.id",
            "app",
            "auth.client.secret",
            "hush-hush",
            "proxy.url",
            other.url().replace("//", "//ann:p%40ss-word@"));

    assertThatThrownBy(caller::get).hasMessageEndingWith("[redacted] is wrong");

    assertThat(other.requests())
        .extracting(request -> request.uri().toString())
        .containsExactly(issuer.url() + "/token", api.url() + "/items");
    assertThat(header("Proxy-Authorization", other))
        .containsOnly(okhttp3.Credentials.basic("ann", "p@ss-word"));
  }

  @Test
  void aTunnelIsAskedForWithTheProxysLoginAlone() throws Exception {
    try (ServerSocket proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Caller caller =
          start(
              "auth: {type: bearer}",
              "auth.token",
              "api-token",
              "retry.attempts",
              "1",
              "base.url",
              api.url().replace("http", "https"),
              "proxy.url",
              "http://ann:word@" + Servers.LOOPBACK + ":" + proxy.getLocalPort());
      Future<Reply> call = threads.submit(caller::get);

      try (Socket tunnel = proxy.accept()) {
        List<String> head =
            new java.io.BufferedReader(
                    new java.io.InputStreamReader(tunnel.getInputStream(), UTF_8))
                .lines()
                .takeWhile(line -> !line.isEmpty())
                .toList();
        assertThat(head)
            .contains("Proxy-Authorization: " + okhttp3.Credentials.basic("ann", "word"))
            .anyMatch(line -> line.startsWith("CONNECT "))
            .noneMatch(line -> line.contains("api-token"));
      }
      assertThatThrownBy(call::get).hasMessageContaining("Gave up");
    }
  }

  @ParameterizedTest
  @CsvSource({"301, POST, q", "302, GET, ''", "303, GET, ''", "307, POST, q", "308, POST, q"})
  void aRedirectAtHomeIsSignedAnew(int status, String method, String body)
      throws InterruptedException {
    api.answerInTurn(Response.status(status, "").header("Location", "/moved"), OK);
    Caller caller = start("auth: {type: api_key, query: key}", "auth.token", "the-key");

    Reply reply =
        caller.client().fetch(caller.to("/items").post(RequestBody.create("q", null)).build());

    assertThat(api.requests().get(1))
        .extracting(
            FakeApi.Request::method, FakeApi.Request::body, request -> request.uri().toString())
        .containsExactly(method, body, "/moved?key=the-key");
    assertThat(reply.url().query()).isNull();
  }

  @Test
  void aBodyWithASecretIsNotTakenToAnotherOrigin() {
    api.answerInTurn(Response.status(307, "").header("Location", other.url()));
    Caller caller = start("params: {pin: {secret: true}}", "param.pin", "secret-pin");

    assertThatThrownBy(
            () ->
                caller
                    .client()
                    .fetch(
                        caller
                            .to("/items")
                            .post(RequestBody.create("pin=secret-pin", null))
                            .build()))
        .hasMessageContainingAll(other.url(), api.url(), "holds a secret");
    assertThat(other.requests()).isEmpty();
  }

  @Test
  void redirectsHaveALimit() {
    api.answerInTurn(Response.status(302, "").header("Location", "/items"));

    assertThatThrownBy(start("")::get).hasMessageContaining("limit of 20 redirects");
  }
}
