package io.millrace.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An HTTP server on loopback that answers with a function of each request, and remembers them. */
public final class FakeApi implements Servers.Server {
  static {
    // Otherwise each reply waits 40 ms for a delayed acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
  private final HttpServer server;
  private volatile Handler handler = request -> Response.status(404, "{}");

  public FakeApi() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  public void answer(Handler handler) {
    this.handler = handler;
  }

  /** Answers with each response in turn, and from then on with the last. */
  public void answerInTurn(Response... responses) {
    AtomicInteger turn = new AtomicInteger();
    answer(request -> responses[Math.min(turn.getAndIncrement(), responses.length - 1)]);
  }

  public String url() {
    return "http://" + Servers.LOOPBACK + ":" + server.getAddress().getPort();
  }

  public List<Request> requests() {
    return List.copyOf(requests);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    exchange
        .getRequestHeaders()
        .forEach((name, values) -> headers.put(name, String.join(",", values)));
    Request request =
        new Request(
            exchange.getRequestMethod(),
            exchange.getRequestURI(),
            headers,
            new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    requests.add(request);
    try (exchange) {
      handler.answer(request).writeTo(exchange);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** What the server does with a request. */
  public interface Handler {
    Response answer(Request request) throws IOException, InterruptedException;
  }

  /** A request as it arrived. */
  public record Request(String method, URI uri, Map<String, String> headers, String body) {
    /** The first value of a query parameter, decoded as a form is. */
    public @Nullable String query(String name) {
      return field(uri.getRawQuery(), name);
    }

    /** The first value of a field of a form in the body. */
    public @Nullable String form(String name) {
      return field(body, name);
    }

    private static @Nullable String field(@Nullable String pairs, String name) {
      return Stream.ofNullable(pairs)
          .flatMap(query -> Stream.of(query.split("&", -1)))
          .filter(pair -> pair.startsWith(name + "="))
          .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
          .findFirst()
          .orElse(null);
    }

    public long number(String name, long ifAbsent) {
      String value = query(name);
      return value == null ? ifAbsent : Long.parseLong(value);
    }
  }

  /** What the server sends. */
  public interface Response {
    void writeTo(HttpExchange exchange) throws IOException, InterruptedException;

    static Response json(String body) {
      return status(200, body);
    }

    static Response status(int status, String body) {
      return bytes(status, body.getBytes(UTF_8));
    }

    static Response bytes(int status, byte[] body) {
      return exchange -> {
        exchange.getResponseHeaders().putIfAbsent("Content-Type", List.of("application/json"));
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
      };
    }

    /** Promises the whole body, sends half of it, waits and hangs up. */
    static Response half(String body, Duration stall) {
      return exchange -> {
        byte[] bytes = body.getBytes(UTF_8);
        exchange.sendResponseHeaders(200, bytes.length);
        exchange.getResponseBody().write(bytes, 0, bytes.length / 2);
        exchange.getResponseBody().flush();
        Thread.sleep(stall.toMillis());
        throw new IOException("hanging up");
      };
    }

    default Response header(String name, String value) {
      return exchange -> {
        exchange.getResponseHeaders().add(name, value);
        writeTo(exchange);
      };
    }
  }
}
