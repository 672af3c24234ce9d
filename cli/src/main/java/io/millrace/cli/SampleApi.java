package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.millrace.common.value.JsonWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import okhttp3.HttpUrl;

/** Some invented contacts on loopback, listed in pages as HubSpot lists them. */
final class SampleApi {
  private static final int PAGE_SIZE = 3;
  private static final int FIRST_ID = 101;
  private static final List<String> NAMES =
      List.of(
          "Amara Okafor",
          "Bruno Keller",
          "Chen Wei",
          "Dara Nolan",
          "Elif Aydin",
          "Farid Rahimi",
          "Greta Lind",
          "Hugo Marchand");

  private final HttpServer server;

  SampleApi() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", SampleApi::list);
    server.start();
  }

  String url() {
    return "http://" + EmbeddedBroker.LOOPBACK + ":" + server.getAddress().getPort();
  }

  void stop() {
    server.stop(0);
  }

  private static void list(HttpExchange exchange) throws IOException {
    String after =
        HttpUrl.get("http://localhost" + exchange.getRequestURI()).queryParameter("after");
    int from = after == null ? 0 : Integer.parseInt(after) - FIRST_ID;
    int to = Math.min(from + PAGE_SIZE, NAMES.size());
    Map<String, Object> page = new HashMap<>();
    page.put("results", IntStream.range(from, to).mapToObj(SampleApi::contact).toList());
    if (to < NAMES.size()) {
      page.put("paging", Map.of("next", Map.of("after", Integer.toString(FIRST_ID + to))));
    }
    byte[] body = JsonWriter.text(page).getBytes(UTF_8);
    try (exchange) {
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static Map<String, Object> contact(int index) {
    String[] name = NAMES.get(index).split(" ", 2);
    return Map.of(
        "id", Integer.toString(FIRST_ID + index),
        "properties",
            Map.of(
                "firstname",
                name[0],
                "lastname",
                name[1],
                "email",
                " " + name[0] + "." + name[1] + "@Example.com"),
        "updatedAt",
            Instant.parse("2026-12-01T09:30:00Z").plus(Duration.ofHours(29L * index)).toString());
  }
}
