package io.millrace.common.http;

import io.millrace.common.task.Outage;
import io.millrace.common.task.Previewable;
import io.millrace.common.task.TaskServices;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends one endpoint's requests, and returns only replies that are whole and accepted. Safe to
 * share between threads.
 */
public final class ApiClient implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ApiClient.class);

  private static final Logger TRACE = LoggerFactory.getLogger(Previewable.TRACE);
  private static final int LONGEST_TRACED_BODY = 300;

  private final Route route;
  private final Courier courier;
  private final TaskServices task;
  private final Set<Thread> callers = new HashSet<>();
  private boolean closed;

  public ApiClient(
      Route route, Login login, Transport transport, ReplyReader replies, TaskServices task) {
    this.route = route;
    this.courier = new Courier(route, login, transport, replies, task.redactor(), task.metrics());
    this.task = task;
  }

  /** Waits out outages; throws {@link ApiRefusal} where the rules say not to go on. */
  public Reply fetch(Request request) throws InterruptedException {
    return fetch(request, () -> true);
  }

  /** The same, but throws {@link Withdrawn} in place of an attempt that is no longer wanted. */
  public Reply fetch(Request request, BooleanSupplier isWanted) throws InterruptedException {
    Map<Integer, Integer> timesByRule = new HashMap<>();
    enter();
    try {
      return task.retries().run(() -> attempt(request, isWanted, timesByRule));
    } finally {
      leave();
    }
  }

  /** Breaks off the requests in flight, and interrupts those that wait. */
  @Override
  public synchronized void close() {
    closed = true;
    callers.forEach(Thread::interrupt);
    courier.transport().close();
  }

  /** A request that was not sent again, because its caller had lost interest. */
  public static final class Withdrawn extends RuntimeException {}

  private synchronized void enter() throws InterruptedException {
    if (closed) {
      throw new InterruptedException("The task is stopping");
    }
    callers.add(Thread.currentThread());
  }

  private synchronized void leave() {
    callers.remove(Thread.currentThread());
  }

  private Reply attempt(
      Request request, BooleanSupplier isWanted, Map<Integer, Integer> timesByRule)
      throws InterruptedException {
    while (true) {
      Courier.Answer answer = courier.deliver(request, isWanted);
      Reply reply = answer.arrival().reply();
      trace(request, reply);
      Verdict verdict = route.rules().apply(reply);
      int times = timesByRule.merge(verdict.rule(), 1, Integer::sum);
      boolean deservesAnother =
          verdict.action() == Verdict.Action.REAUTHENTICATE && answer.credential().isSecondHand();
      if (verdict.attempts() > 0 && times >= verdict.attempts() && !deservesAnother) {
        throw new ApiRefusal(
            Verdict.Action.FAIL,
            "Gave up after " + times + " attempts: " + story(request, reply, verdict.message()));
      }
      if (verdict.action() != Verdict.Action.REAUTHENTICATE) {
        return obey(request, reply, verdict);
      }
      if (!route.home().has(reply.url()) || !courier.login().replace(answer.credential())) {
        throw new ApiRefusal(Verdict.Action.FAIL, story(request, reply, verdict.message()));
      }
      route.pace().holdBack(verdict.leastWait());
    }
  }

  private Reply obey(Request request, Reply reply, Verdict verdict) {
    Verdict.Action action = verdict.action();
    if (action == Verdict.Action.RETRY || action == Verdict.Action.THROTTLE) {
      Duration wait = Waits.longer(verdict.leastWait(), Waits.asked(reply.headers()));
      String story = story(request, reply, verdict.message());
      if (action == Verdict.Action.THROTTLE) {
        route.pace().throttled();
        throw Outage.throttle(wait, story).holdingBack(route.pace()::holdBack);
      }
      // Only these two statuses say that the request was not acted on.
      boolean isUnknown = verdict.isByDefault() && reply.status() != 408 && reply.status() != 503;
      throw route.effect() == Effect.WRITE_ONCE && isUnknown
          ? ApiRefusal.unknownOutcome(story)
          : new Outage(wait, story);
    }
    rest(request, Waits.longer(verdict.leastWait(), Waits.untilQuotaResets(reply.headers())));
    if (action == Verdict.Action.EMPTY) {
      return reply.emptied();
    }
    if (action != Verdict.Action.ACCEPT) {
      throw new ApiRefusal(action, story(request, reply, verdict.message()));
    }
    // A write may be answered with plain text or nothing. A web page, though, is a gateway's or a
    // login's, unless a rule knows better.
    if (reply.flaw() != null
        && (route.effect() == Effect.READ || (reply.isPage() && verdict.isByDefault()))) {
      String story = story(request, reply, reply.flaw());
      throw route.effect() == Effect.WRITE_ONCE
          ? ApiRefusal.unknownOutcome(story)
          : new Outage(story, null);
    }
    return reply;
  }

  // A write holds the user's data, and a link to another origin may hold a signature.
  private void trace(Request request, Reply reply) {
    if (TRACE.isDebugEnabled()) {
      boolean isPlain = route.effect() == Effect.READ && route.home().has(request.url());
      String line = isPlain ? request.method() + " " + request.url() : Origin.describe(request);
      String body =
          isPlain ? task.redactor().excerpt(Bodies.of(request).utf8(), LONGEST_TRACED_BODY) : "";
      TRACE.debug("{} -> {}", (task.redactor().redact(line) + " " + body).strip(), reply.status());
    }
  }

  private void rest(Request request, Duration wait) {
    if (!wait.isZero()) {
      route.pace().holdBack(wait);
      LOG.info(
          "{}: after {}, the account's next request waits {} ms for its quota",
          task.id(),
          task.redactor().redact(Origin.describe(request)),
          wait.toMillis());
    }
  }

  private String story(Request request, Reply reply, @Nullable String remark) {
    StringBuilder story =
        new StringBuilder(Origin.describe(request)).append(" answered ").append(reply.status());
    if (remark != null) {
      story.append(" (").append(remark).append(')');
    }
    if (!route.home().has(reply.url())) {
      story
          .append(" from ")
          .append(Origin.of(reply.url()))
          .append(", which got no credential as it is not ")
          .append(route.home());
    }
    String head = task.redactor().redact(story.toString());
    return reply.isEmpty() ? head : head + ": " + reply.excerpt(task.redactor());
  }
}
