package io.millrace.source.api;

import io.millrace.common.expression.Expression;
import io.millrace.common.http.ApiClient;
import io.millrace.common.task.TaskServices;
import io.millrace.common.value.Values;
import io.millrace.source.task.Item;
import io.millrace.source.task.Position;
import io.millrace.source.task.Reader;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.errors.ConnectException;

/** Reads one endpoint: in full on each run, or by its cursor. */
final class ApiReader implements Reader {
  private final Feed feed;
  private final ApiClient client;
  private final Strategy strategy;

  ApiReader(Feed feed, ApiClient client, TaskServices task) {
    this.feed = feed;
    this.client = client;
    Pager pager = new Pager(feed, client);
    this.strategy =
        feed.read()
            .cursor()
            .<Strategy>map(cursor -> new Sweep(feed, cursor, pager))
            .orElseGet(() -> new FullRead(feed, pager, task));
  }

  static Item item(Feed feed, Object record) {
    Optional<Expression> selector = feed.read().id();
    if (selector.isEmpty()) {
      return Item.of(null, record);
    }
    Object id = selector.get().one(record, feed.variables());
    if (id == null) {
      throw new ConnectException(
          "A record has no id at `"
              + selector.get()
              + "`"
              + (record instanceof Map<?, ?> fields ? "; its keys are " + fields.keySet() : ""));
    }
    return Item.of(Values.text(id), record);
  }

  @Override
  public Map<String, String> partition() {
    return feed.partition();
  }

  @Override
  public String topic() {
    return feed.topic();
  }

  @Override
  public void read(Position from, Pages pages) throws InterruptedException {
    try {
      strategy.read(from, pages);
    } catch (RuntimeException e) {
      throw new ConnectException("Cannot read " + feed.endpoint(), e);
    }
  }

  @Override
  public void close() {
    client.close();
  }

  /** A way to read an endpoint completely. */
  interface Strategy {
    void read(Position from, Pages pages) throws InterruptedException;
  }
}
