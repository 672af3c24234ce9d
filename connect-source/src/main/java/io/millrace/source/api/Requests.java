package io.millrace.source.api;

import io.millrace.common.adapter.Adapter;
import io.millrace.common.adapter.AdapterClient;
import io.millrace.common.adapter.Api;
import io.millrace.common.adapter.Exchange;
import io.millrace.common.adapter.Lookup;
import io.millrace.common.expression.Variables;
import io.millrace.common.format.Layout;
import io.millrace.common.http.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Builds and sends the requests of one feed. */
record Requests(Api api, Sender sender) {

  Reply send(Exchange exchange, Variables variables) throws InterruptedException {
    return sender.send(exchange, Layout.JSON_DOCUMENT, api.request(exchange, variables));
  }

  /** Every value that a lookup selects; a list counts as its items. */
  List<Object> lookUp(Lookup lookup, Variables variables) throws InterruptedException {
    return select(lookup, send(lookup.exchange(), variables), variables);
  }

  /** The first such value; none where the reply is empty, or a rule says so. */
  Optional<Object> lookUpFirst(Lookup lookup, Variables variables) throws InterruptedException {
    Reply reply = send(lookup.exchange(), variables);
    return reply.json() == null && reply.isEmpty() && !lookup.select().uses("headers")
        ? Optional.empty()
        : Optional.of(select(lookup, reply, variables).get(0));
  }

  private static List<Object> select(Lookup lookup, Reply reply, Variables variables) {
    List<Object> values = new ArrayList<>();
    for (Object value : lookup.select().all(reply.json(), reply.describe(variables))) {
      items(value).filter(Objects::nonNull).forEach(values::add);
    }
    if (values.isEmpty()) {
      throw new ConnectException(
          "`" + lookup.select() + "` finds nothing in the reply from " + reply.url().encodedPath());
    }
    return values;
  }

  /** The client that a Java adapter is handed. {@code seen} is told of each reply. */
  Adapter.Client client(
      Exchange exchange, Layout layout, Variables variables, Consumer<Reply> seen) {
    return new AdapterClient(
        api.request(exchange, variables),
        request -> {
          Reply reply = sender.send(exchange, layout, request);
          seen.accept(reply);
          return reply;
        });
  }

  private static Stream<?> items(@Nullable Object value) {
    return value instanceof List<?> list ? list.stream() : Stream.ofNullable(value);
  }
}
