package io.millrace.common.http;

import io.millrace.common.task.Outage;
import io.millrace.common.task.TaskServices;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Sends one endpoint's requests, and returns only replies that are whole and accepted. */
public final class ApiClient implements AutoCloseable {
  private final Route route;
  private final OriginGuard guard;
  private final OkHttpClient http;
  private final ReplyReader replies;
  private final TaskServices task;
  // OkHttp itself forgets a call once the headers are in, while its body can still stall.
  private final Set<Call> calls = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  public ApiClient(
      Route route,
      Credential credential,
      Duration timeout,
      ReplyReader replies,
      TaskServices task) {
    this.route = route;
    this.guard = new OriginGuard(route.home(), credential);
    this.replies = replies;
    this.task = task;
    this.http =
        new OkHttpClient.Builder()
            .callTimeout(timeout)
            .connectTimeout(timeout)
            .readTimeout(timeout)
            .writeTimeout(timeout)
            .addNetworkInterceptor(guard)
            .build();
  }

  /** Waits out outages; throws {@link ApiRefusal} where the rules say to fail. */
  public Reply fetch(Request request) throws InterruptedException {
    return task.retries().run(() -> judge(request, withinLimits(request, 0)));
  }

  /** Breaks off the requests in flight. */
  @Override
  public void close() {
    closed = true;
    calls.forEach(Call::cancel);
    http.connectionPool().evictAll();
  }

  private Reply withinLimits(Request request, int held) throws InterruptedException {
    if (held == route.limiters().size()) {
      return exchange(request);
    }
    RateLimiter limiter = route.limiters().get(held);
    limiter.acquire();
    try {
      return withinLimits(request, held + 1);
    } finally {
      limiter.release();
    }
  }

  private Reply exchange(Request request) {
    Call call = http.newCall(request);
    calls.add(call);
    if (closed) {
      call.cancel();
    }
    try (Response response = call.execute()) {
      return replies.read(response);
    } catch (IOException e) {
      throw new Outage(name(request) + " got no whole reply", e);
    } finally {
      calls.remove(call);
    }
  }

  private Reply judge(Request request, Reply reply) {
    Verdict verdict = route.rules().apply(reply);
    return switch (verdict.action()) {
      case ACCEPT -> {
        if (reply.flaw() != null) {
          throw new Outage(story(request, reply, reply.flaw()), null);
        }
        yield reply;
      }
      case EMPTY -> reply.emptied();
      case RETRY, THROTTLE ->
          throw new Outage(
              Collections.max(List.of(verdict.leastWait(), reply.retryAfter())),
              story(request, reply, verdict.message()));
      case RESTART, SKIP, FAIL ->
          throw new ApiRefusal(verdict.action(), story(request, reply, verdict.message()));
    };
  }

  private String story(Request request, Reply reply, @Nullable String remark) {
    StringBuilder story =
        new StringBuilder(name(request)).append(" answered ").append(reply.status());
    if (remark != null) {
      story.append(" (").append(remark).append(')');
    }
    if (!guard.isHome(reply.url())) {
      story
          .append(" from ")
          .append(OriginGuard.origin(reply.url()))
          .append(", which got no credential as it is not ")
          .append(OriginGuard.origin(route.home()));
    }
    return reply.isEmpty() ? story.toString() : story + ": " + reply.excerpt(task.redactor());
  }

  // Without the query, where an address that the API gave may carry a signature of its own.
  private static String name(Request request) {
    return request.method() + " " + OriginGuard.origin(request.url()) + request.url().encodedPath();
  }
}
