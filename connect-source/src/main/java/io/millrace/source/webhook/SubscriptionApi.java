package io.millrace.source.webhook;

import io.millrace.common.adapter.ApiConnection;
import io.millrace.common.adapter.Exchange;
import io.millrace.common.adapter.Lookup;
import io.millrace.common.expression.Expression;
import io.millrace.common.expression.Variables;
import io.millrace.common.format.Layout;
import io.millrace.common.http.ApiClient;
import io.millrace.common.http.ApiRefusal;
import io.millrace.common.http.BodyReader;
import io.millrace.common.http.Effect;
import io.millrace.common.http.Reply;
import io.millrace.common.task.Outage;
import io.millrace.common.task.TaskServices;
import io.millrace.common.value.JsonReader;
import io.millrace.common.value.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.apache.kafka.connect.errors.ConnectException;

/** Sends the manifest's requests about subscriptions. Each waits out an outage by itself. */
final class SubscriptionApi implements AutoCloseable {
  private static final int MOST_PAGES = 100;

  private final Subscribing plan;
  private final ApiConnection connection;

  SubscriptionApi(Subscribing plan, Duration timeout, TaskServices task) {
    this.plan = plan;
    this.connection = plan.api().connect(task, timeout, "", 1);
  }

  /** The ids of the subscriptions for the public address. */
  List<String> existing() throws InterruptedException {
    Lookup list = plan.requests().list();
    ApiClient client = client(list.exchange(), Effect.READ);
    List<String> ids = new ArrayList<>();
    Request request = plan.api().request(list.exchange(), plan.variables().with("page", null));
    for (int page = 0; page < MOST_PAGES; page++) {
      Reply reply = client.fetch(request);
      if (reply.isEmpty()) {
        return ids;
      }
      Variables variables = reply.describe(plan.variables());
      for (Object id : list.select().all(reply.json(), variables)) {
        if (id == null) {
          throw new ConnectException("`" + list.select() + "` gives null for a subscription's id");
        }
        ids.add(Values.text(id));
      }
      Optional<Object> token =
          plan.requests().nextPage().map(next -> next.one(reply.json(), variables));
      Optional<HttpUrl> link = reply.nextLink().map(reply.url()::resolve);
      if (token.isPresent()) {
        request = plan.api().request(list.exchange(), plan.variables().with("page", token.get()));
      } else if (link.isPresent()) {
        request = request.newBuilder().url(link.get()).build();
      } else {
        return ids;
      }
    }
    throw new ConnectException(
        "The list of subscriptions is past the limit of " + MOST_PAGES + " pages");
  }

  /**
   * Returns the secret, where the API chooses it. Throws an {@link Outage} if the outcome is not
   * known, since only the list can tell whether to send it again.
   */
  Optional<String> create() throws InterruptedException {
    try {
      Reply reply = send(plan.requests().create(), plan.forCreation(), Effect.WRITE_ONCE);
      return plan.requests().secret().map(selector -> secret(selector, reply));
    } catch (ApiRefusal e) {
      throw e.doubt().isPresent() ? new Outage(e.doubt().get(), null) : e;
    }
  }

  void update(String id) throws InterruptedException {
    Optional<Exchange> update = plan.requests().update();
    if (update.isPresent()) {
      send(update.get(), plan.variables().with("id", id), Effect.WRITE);
    }
  }

  /** Returns the ids of those that were there. */
  List<String> deleteAll() throws InterruptedException {
    List<String> ids = existing();
    for (String id : ids) {
      try {
        send(plan.requests().delete(), plan.variables().with("id", id), Effect.WRITE);
      } catch (ApiRefusal e) {
        // A 404 may mean that it is gone, or that the credentials cannot delete it.
        if (existing().contains(id)) {
          throw e;
        }
      }
    }
    return ids;
  }

  @Override
  public void close() {
    connection.close();
  }

  private String secret(Expression selector, Reply reply) {
    if (selector.one(reply.json(), reply.describe(plan.variables())) instanceof String secret) {
      return secret;
    }
    throw new ConnectException("`" + selector + "` finds no secret in the new subscription");
  }

  private Reply send(Exchange exchange, Variables variables, Effect effect)
      throws InterruptedException {
    return client(exchange, effect).fetch(plan.api().request(exchange, variables));
  }

  private ApiClient client(Exchange exchange, Effect effect) {
    return connection.client(
        plan.api().home(exchange.request()),
        exchange.rules(),
        exchange.rate(),
        new BodyReader(Layout.JSON_DOCUMENT, JsonReader.DECIMALS),
        effect);
  }
}
