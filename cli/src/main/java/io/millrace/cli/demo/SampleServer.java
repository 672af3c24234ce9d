package io.millrace.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.millrace.cli.embedded.EmbeddedBroker;
import io.millrace.common.value.Values;
import java.io.IOException;
import java.net.InetSocketAddress;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Serves the demo's invented replies on loopback. */
final class SampleServer {
  /**
   * Gives the reply to a request, as text or as a value for JSON; null for a path that is unknown.
   */
  interface Replies {
    @Nullable Object to(HttpUrl url, String body);
  }

  private final HttpServer server;

  SampleServer(Replies replies) throws IOException {
    server = HttpServer.create(new InetSocketAddress(EmbeddedBroker.LOOPBACK, 0), 0);
    server.createContext("/", exchange -> answer(exchange, replies));
    server.start();
  }

  String url() {
    return "http://" + EmbeddedBroker.LOOPBACK + ":" + server.getAddress().getPort();
  }

  void stop() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange, Replies replies) throws IOException {
    try (exchange) {
      Object reply =
          replies.to(
              HttpUrl.get(url() + exchange.getRequestURI()),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      byte[] body = (reply == null ? "{}" : Values.text(reply)).getBytes(UTF_8);
      exchange.sendResponseHeaders(reply == null ? 404 : 200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
