package io.millrace.common.http;

import io.millrace.common.task.Leases;
import io.millrace.common.task.Metric;
import io.millrace.common.task.TaskId;
import io.millrace.common.task.TaskMetrics;
import io.millrace.common.task.TaskServices;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** Sends a request exactly once. It repeats nothing and follows no redirect. */
public final class Transport implements AutoCloseable {
  // Above any concurrency in use, so that no connection is closed between two bursts.
  private static final int IDLE_CONNECTIONS = 256;
  // Below the minute after which common load balancers drop an idle connection.
  private static final int IDLE_SECONDS = 50;
  private static final Leases<TaskId, ConnectionPool> POOLS =
      new Leases<>(
          pool -> {
            pool.evictAll();
            return true;
          });

  private final OkHttpClient identified;
  private final OkHttpClient anonymous;
  private final Runnable onClose;
  private final Optional<TaskMetrics> metrics;
  // OkHttp itself forgets a call once the headers are in, while its body can still stall.
  private final Set<Call> calls = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  /** All transports of one task share its pool of connections. */
  public Transport(Network network, TaskServices task, Duration timeout) {
    Leases.Lease<ConnectionPool> pool =
        POOLS.take(
            task.id(), () -> new ConnectionPool(IDLE_CONNECTIONS, IDLE_SECONDS, TimeUnit.SECONDS));
    identified = client(timed(network.newClient(true), timeout), pool.get());
    anonymous = client(timed(network.newClient(false), timeout), pool.get());
    onClose = pool::close;
    metrics = Optional.of(task.metrics());
  }

  /** For rare requests outside a task, with the client's own time-outs. It is {@link #unpooled}. */
  public Transport(OkHttpClient.Builder client) {
    identified = client(client.dns(Network.GUARD), noPool());
    anonymous = identified;
    onClose = () -> {};
    metrics = Optional.empty();
  }

  private Transport(
      OkHttpClient identified, OkHttpClient anonymous, Optional<TaskMetrics> metrics) {
    this.metrics = metrics;
    this.identified = identified;
    this.anonymous = anonymous;
    this.onClose = () -> {};
  }

  /** One on the same connections, which is closed apart from this. */
  public Transport branch() {
    return new Transport(identified, anonymous, metrics);
  }

  /**
   * A branch that connects anew for each request, so that a failure is never a stale connection.
   */
  public Transport unpooled() {

    return new Transport(
        identified.newBuilder().connectionPool(noPool()).build(), anonymous, metrics);
  }

  public Duration timeout() {
    return Duration.ofMillis(identified.callTimeoutMillis());
  }

  /** Sends to an address that the manifest or the settings name. */
  public <T> T send(Request request, Receiver<T> reader) throws NoReply, InterruptedException {
    return send(request, false, reader);
  }

  <T> T send(Request request, boolean toStranger, Receiver<T> reader)
      throws NoReply, InterruptedException {
    SingleSend.Progress progress = new SingleSend.Progress();
    Call call =
        (toStranger ? anonymous : identified)
            .newCall(request.newBuilder().tag(SingleSend.Progress.class, progress).build());
    calls.add(call);
    if (closed) {
      call.cancel();
    }
    try {
      Network.GUARD.check(request.url().host(), toStranger);
      try (Response response = call.execute()) {
        metrics.ifPresent(counts -> counts.countRequest(response.code()));
        return reader.read(response);
      }
    } catch (LinkLocal.Refused e) {
      throw new ApiRefusal(
          Verdict.Action.FAIL, Origin.describe(request) + " is refused: " + e.getMessage());
    } catch (IOException e) {
      if (closed) {
        throw new InterruptedException("The task is stopping");
      }
      if (progress.stage == NoReply.Stage.STALE) {
        // Those that lay idle beside it are likely to be dead too.
        identified.connectionPool().evictAll();
      }
      metrics.ifPresent(counts -> counts.count(Metric.REQUESTS_BROKEN));
      throw new NoReply(request, progress.stage, e);
    } finally {
      calls.remove(call);
    }
  }

  /** Breaks off the requests in flight. */
  @Override
  public void close() {
    closed = true;
    calls.forEach(Call::cancel);
    onClose.run();
  }

  private static ConnectionPool noPool() {
    return new ConnectionPool(0, 1, TimeUnit.SECONDS);
  }

  private static OkHttpClient.Builder timed(OkHttpClient.Builder client, Duration timeout) {
    return client
        .callTimeout(timeout)
        .connectTimeout(timeout)
        .readTimeout(timeout)
        .writeTimeout(timeout);
  }

  private static OkHttpClient client(OkHttpClient.Builder client, ConnectionPool pool) {
    return client
        .connectionPool(pool)
        .followRedirects(false)
        .retryOnConnectionFailure(false)
        .addNetworkInterceptor(new SingleSend())
        .build();
  }

  /** Takes in a reply while its connection is open. */
  public interface Receiver<T> {
    T read(Response response) throws IOException;
  }
}
