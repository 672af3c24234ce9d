package io.millrace.common.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetSocketAddress;
import java.net.Proxy;
import java.util.List;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;

/** A proxy that speaks HTTP, and may want a user and a password. */
final class HttpProxy {
  private static final String LOGIN = "Proxy-Authorization";

  private final HttpUrl url;

  HttpProxy(String text) {
    HttpUrl parsed = HttpUrl.parse(text);
    if (parsed == null
        || parsed.isHttps()
        || !parsed.encodedPath().equals("/")
        || parsed.query() != null) {
      throw new IllegalArgumentException(
          "must be http://host:port, or http://user:password@host:port");
    }
    url = parsed;
  }

  List<String> secrets() {
    return url.username().isEmpty()
        ? List.of()
        : List.of(url.password(), url.username() + ":" + url.password());
  }

  void configure(OkHttpClient.Builder client) {
    client.proxy(
        new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(url.host(), url.port())));
    if (url.username().isEmpty()) {
      return;
    }
    // The login goes on the CONNECT of a tunnel and on a plain request, never through a tunnel.
    client
        .proxyAuthenticator(
            (route, response) ->
                response.request().method().equals("CONNECT")
                        && response.request().header(LOGIN) == null
                    ? withLogin(response.request())
                    : null)
        .addInterceptor(
            chain ->
                chain.proceed(
                    chain.request().isHttps() ? chain.request() : withLogin(chain.request())));
  }

  private Request withLogin(Request request) {
    return request
        .newBuilder()
        .header(LOGIN, Credentials.basic(url.username(), url.password(), UTF_8))
        .build();
  }
}
