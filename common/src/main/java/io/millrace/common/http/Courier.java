package io.millrace.common.http;

import io.millrace.common.secret.Redactor;
import io.millrace.common.task.Outage;
import io.millrace.common.task.TaskMetrics;
import java.io.IOException;
import java.util.Set;
import java.util.function.BooleanSupplier;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;

/**
 * Takes a request through its redirects to a reply. Each hop waits for its turn, and is signed only
 * if it goes to the API's own origin.
 */
record Courier(
    Route route,
    Login login,
    Transport transport,
    ReplyReader replies,
    Redactor redactor,
    TaskMetrics metrics) {
  // What browsers follow.
  private static final int MOST_REDIRECTS = 20;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  /** Throws an {@link Outage} where no reply came. */
  Answer deliver(Request request, BooleanSupplier isWanted) throws InterruptedException {
    Request next = request;
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      Hop hop = sendOnLiveConnection(next, redirects == 0 ? isWanted : () -> true);
      if (hop instanceof Answer answer) {
        return answer;
      }
      next = ((Redirect) hop).request;
    }
    throw new ApiRefusal(
        Verdict.Action.FAIL,
        Origin.describe(request) + " is past the limit of " + MOST_REDIRECTS + " redirects");
  }

  private Hop sendOnLiveConnection(Request request, BooleanSupplier isWanted)
      throws InterruptedException {
    for (boolean first = true; ; first = false) {
      try {
        return send(request, isWanted);
      } catch (NoReply e) {
        if (route.effect() == Effect.WRITE_ONCE && e.mayHaveArrived()) {
          throw ApiRefusal.unknownOutcome(redactor.describe(e));
        }
        if (!first || !e.wasStale()) {
          throw e.asOutage();
        }
      }
    }
  }

  private Hop send(Request request, BooleanSupplier isWanted) throws NoReply, InterruptedException {
    try (Pace.Turn turn = metrics.throttled(route.pace()::awaitTurn)) {
      // Only now, as a token can expire during a long wait.
      Credential credential = credential();
      boolean isHome = route.home().has(request.url());
      Request outgoing =
          isHome
              ? credential.sign(request)
              : Strangers.bare(request, credential, route.home(), redactor);
      if (!isWanted.getAsBoolean()) {
        throw new ApiClient.Withdrawn();
      }
      turn.use();
      return transport.send(outgoing, !isHome, response -> read(response, request, credential));
    }
  }

  private Credential credential() throws InterruptedException {
    try {
      return login.credential();
    } catch (Outage outage) {
      // Otherwise each waiting request would ask for a token on a schedule of its own.
      throw outage.holdingBack(route.pace()::holdBack);
    }
  }

  private Hop read(Response response, Request unsigned, Credential credential) throws IOException {
    // A 302 does not say whether the write was done, and the GET that follows it would succeed.
    boolean isDoubtful =
        response.code() == 302 && route.effect() != Effect.READ && !unsigned.method().equals("GET");
    String location =
        REDIRECTS.contains(response.code()) && !isDoubtful ? response.header("Location") : null;
    HttpUrl target = location == null ? null : unsigned.url().resolve(location);
    if (target == null) {
      // Links are resolved against the reply's address, which must not pass on a key.
      return new Answer(
          replies.receive(response.newBuilder().request(unsigned).build()), credential);
    }
    Request.Builder next = unsigned.newBuilder().url(target);
    // A 301 keeps its method: as a GET, a write or a search would seem to succeed and be lost.
    if (response.code() == 302 || response.code() == 303) {
      next.get().removeHeader("Content-Type");
    }
    return new Redirect(next.build());
  }

  private sealed interface Hop {}

  private record Redirect(Request request) implements Hop {}

  /** A reply, and the credential that was current when its request went out. */
  record Answer(ReplyReader.Arrival arrival, Credential credential) implements Hop {}
}
