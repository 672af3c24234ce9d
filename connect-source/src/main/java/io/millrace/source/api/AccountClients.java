package io.millrace.source.api;

import io.millrace.common.adapter.Api;
import io.millrace.common.adapter.ApiConnection;
import io.millrace.common.adapter.Exchange;
import io.millrace.common.format.Layout;
import io.millrace.common.http.ApiClient;
import io.millrace.common.http.BodyReader;
import io.millrace.common.http.Effect;
import io.millrace.common.task.TaskServices;
import io.millrace.common.value.JsonReader;
import io.millrace.source.task.Room;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.HttpUrl;

/** One account's clients in one task. Feeds that send the same kind of request share its limit. */
final class AccountClients implements AutoCloseable {
  private record Kind(Exchange exchange, Layout layout, HttpUrl home) {}

  private final ApiConnection connection;
  private final JsonReader json;
  private final int tasks;

  private final Map<Kind, ApiClient> clients = new ConcurrentHashMap<>();

  /** {@code tasks} of the connector's tasks read for this account, and share its limits. */
  AccountClients(Feed any, Duration timeout, JsonReader json, TaskServices task, int tasks) {
    this.connection = any.api().connect(task, timeout, any.account(), tasks);

    this.json = json;
    this.tasks = tasks;
  }

  Sender sender(Api api, Room.Share share) {
    Map<Exchange, HttpUrl> homes = new ConcurrentHashMap<>();
    return (exchange, layout, request) -> {
      ApiClient client =
          clients.computeIfAbsent(
              new Kind(
                  exchange,
                  layout,
                  homes.computeIfAbsent(exchange, same -> api.home(exchange.request()))),
              this::client);
      return share.asking(
          () -> client.fetch(request.newBuilder().tag(Room.Share.class, share).build()));
    };
  }

  @Override
  public void close() {
    connection.close();
  }

  private ApiClient client(Kind kind) {
    return connection.client(
        kind.home,
        kind.exchange.rules(),
        kind.exchange.rate().map(rate -> rate.sharedBy(tasks)),
        new RoomedReplies(new BodyReader(kind.layout, json)),
        Effect.READ);
  }
}
