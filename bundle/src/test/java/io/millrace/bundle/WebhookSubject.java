package io.millrace.bundle;

import io.millrace.testing.Servers;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.errors.ConnectException;

/** The webhook source. Its sender keeps each request until that has got a 200. */
final class WebhookSubject extends SourceSubject {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final int REQUESTS = 6;

  private final Queue<String> unconfirmed = new ConcurrentLinkedQueue<>();
  private final ExecutorService sender = Executors.newSingleThreadExecutor();
  private final URI address;
  private CompletableFuture<Void> sending;
  private UnaryOperator<String> damage = UnaryOperator.identity();
  private boolean givesUp;

  WebhookSubject() throws IOException {
    int port = Servers.freePort();
    address = URI.create("http://" + Servers.LOOPBACK + ":" + proxied(port));
    own(sender::shutdownNow);
    settings.putAll(
        Map.of(
            "host",
            Servers.LOOPBACK,
            "port",
            "" + port,
            "signature.required",
            "false",
            "ack.timeout.ms",
            "60000"));
  }

  @Override
  void fill(String place, List<Map<String, Object>> rows) {
    int size = Math.max(1, rows.size() / REQUESTS);
    for (int from = 0; from < rows.size(); from += size) {
      unconfirmed.add(Rows.json(rows.subList(from, Math.min(rows.size(), from + size))));
    }
  }

  @Override
  void multiply() {
    List<String> once = List.copyOf(unconfirmed);
    copies().forEach(copy -> unconfirmed.addAll(once));
    settings.put("ack.timeout.ms", "100");
    givesUp = true;
  }

  @Override
  void started() {
    sending = CompletableFuture.runAsync(this::send, sender);
  }

  @Override
  boolean hasEnded(String runId) {
    sending.getNow(null);
    return sending.isDone() && !sending.isCompletedExceptionally();
  }

  @Override
  void suffer(Trait fault) throws Exception {
    switch (fault) {
      case CUT_BODY -> damage = body -> body.substring(0, body.length() / 2);
      case WEB_PAGE -> damage = body -> "<html></html>";
      default -> super.suffer(fault);
    }
  }

  @Override
  void mend() throws Exception {
    damage = UnaryOperator.identity();
    super.mend();
  }

  private void send() {
    for (String body = unconfirmed.peek(); body != null; body = unconfirmed.peek()) {
      HttpRequest request =
          HttpRequest.newBuilder(address)
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString(damage.apply(body)))
              .build();
      try {
        int status = HTTP.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
        if (status != 200 && !givesUp) {
          throw new IOException("answered " + status);
        }
      } catch (IOException | InterruptedException e) {
        throw new ConnectException(e);
      }
      unconfirmed.remove();
    }
  }
}
