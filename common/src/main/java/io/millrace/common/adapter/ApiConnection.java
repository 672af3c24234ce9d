package io.millrace.common.adapter;

import io.millrace.common.http.ApiClient;
import io.millrace.common.http.Credential;
import io.millrace.common.http.Rate;
import io.millrace.common.http.RateLimiter;
import io.millrace.common.http.ReplyReader;
import io.millrace.common.http.Route;
import io.millrace.common.task.TaskServices;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** One account's way to an API, within one task: what its endpoints share. */
public final class ApiConnection implements AutoCloseable {
  private final Credential credential;
  private final Optional<RateLimiter> limiter;
  private final Duration timeout;
  private final TaskServices task;
  private final List<ApiClient> clients = new CopyOnWriteArrayList<>();

  ApiConnection(
      Credential credential, Optional<Rate> rate, Duration timeout, TaskServices task, int tasks) {
    this.credential = credential;
    this.limiter = rate.map(whole -> new RateLimiter(whole.sharedBy(tasks)));
    this.timeout = timeout;
    this.task = task;
  }

  /** A client for one kind of request. {@code rate} is that request's own limit in this task. */
  public ApiClient client(
      HttpUrl home, ResponseRules rules, Optional<Rate> rate, ReplyReader replies) {
    List<RateLimiter> limiters =
        Stream.concat(rate.map(RateLimiter::new).stream(), limiter.stream()).toList();
    ApiClient client =
        new ApiClient(new Route(home, rules::judge, limiters), credential, timeout, replies, task);
    clients.add(client);
    return client;
  }

  /** Breaks off the requests in flight. It may be called twice. */
  @Override
  public void close() {
    clients.forEach(ApiClient::close);
  }
}
