package io.millrace.common.auth;

import io.millrace.common.config.SettingException;
import io.millrace.common.http.NoReply;
import io.millrace.common.http.Origin;
import io.millrace.common.http.Transport;
import io.millrace.common.state.StateSettings;
import io.millrace.common.task.Outage;
import io.millrace.common.task.TaskServices;
import io.millrace.common.value.JsonWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import okio.ByteString;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * OAuth's refresh grant, for tokens that may work only once. What always holds:
 *
 * <ul>
 *   <li>Only the holder of a generation's claim refreshes it; the others take the stored result.
 *   <li>The next generation is stored before its access token is used.
 *   <li>A token that may rotate is marked before it is sent. If no outcome replaces the mark, only
 *       a task that started later, and so by someone's decision, sends that token again.
 * </ul>
 */
final class Refresh implements RenewingLogin.Source {
  private static final Logger LOG = LoggerFactory.getLogger(Refresh.class);
  // What a claim allows for Kafka, beside the time-out of the request itself.
  private static final Duration TIME_TO_STORE = Duration.ofMinutes(1);
  private static final long FIRST_PAUSE_MS = 50;
  private static final long LONGEST_PAUSE_MS = 2000;

  private final long startedAt = System.currentTimeMillis();
  private final TokenEndpoint endpoint;
  private final Supplier<Lineage> lineages;
  private final Transport transport;
  private final TaskServices task;
  private final Consumer<String> learner;
  private final String purpose;
  // Keeps Kafka's clients open between refreshes. Each refresh has a hold of its own, which may
  // outlive this one.
  private final Lineage standby;
  private volatile boolean closed;

  private Refresh(
      TokenEndpoint endpoint, Supplier<Lineage> lineages, Transport transport, TaskServices task) {
    this.endpoint = endpoint;
    this.lineages = lineages;
    this.transport = transport.unpooled();
    this.task = task;
    this.learner = task.redactor().learner();
    this.purpose = hash(new TreeMap<>(endpoint.params()));
    this.standby = lineages.get();
  }

  static Scheme.Opener opener(TokenEndpoint endpoint, Account account, Rotation rotation) {
    StateSettings state = account.state();
    if (state.hasTopic()) {
      state.vault();
    } else if (rotation == Rotation.ROTATES) {
      throw new SettingException(
          StateSettings.BROKERS,
          "is required, with "
              + StateSettings.SECRET
              + ": this API's refresh tokens work once, and each new one must be stored");
    }
    Generation first =
        Generation.first(account.credentials().get(Credentials.REFRESH_TOKEN), rotation);
    String id =
        hash(
            List.of(
                Origin.of(endpoint.url()).toString(),
                account.credentials().get(Credentials.CLIENT_ID),
                first.refreshToken()));
    return (transport, task) ->
        new RenewingLogin(
            new Refresh(endpoint, () -> new Lineage(id, first, state), transport, task), task.id());
  }

  @Override
  public Token obtain(Optional<String> refused) throws InterruptedException {
    try (Lineage lineage = lineages.get()) {
      for (long pauseMs = FIRST_PAUSE_MS;
          !closed;
          pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
        Generation newest = newest(lineage);
        if (serves(newest, refused)) {
          return endpoint.token(newest.accessToken(), newest.renewAt()).secondHand();
        }
        Optional<Generation> next = tryToRefresh(lineage, newest);
        if (next.isPresent()) {
          return endpoint.token(next.get().accessToken(), next.get().renewAt());
        }
        Thread.sleep(pauseMs);
      }
    }
    throw new InterruptedException("The task is stopping");
  }

  @Override
  public void close() {
    closed = true;
    standby.close();
  }

  private boolean serves(Generation generation, Optional<String> refused) {
    return generation.purpose().equals(purpose)
        && Instant.now().isBefore(generation.renewAt())
        && !refused.equals(Optional.of(generation.accessToken()));
  }

  private Generation newest(Lineage lineage) throws InterruptedException {
    Generation newest = lineage.newest();
    learner.accept(newest.refreshToken());
    learner.accept(newest.accessToken());
    return newest;
  }

  private Optional<Generation> tryToRefresh(Lineage lineage, Generation seen)
      throws InterruptedException {
    Optional<String> claim = lineage.claim(seen, transport.timeout().plus(TIME_TO_STORE));
    if (claim.isEmpty()) {
      return Optional.empty();
    }
    try {
      // The last holder may have finished between the look and the claim.
      Generation current = newest(lineage);
      return closed || current.number() != seen.number()
          ? Optional.empty()
          : Optional.of(refresh(lineage, current));
    } finally {
      try {
        lineage.release(claim.get());
      } catch (Outage e) {
        LOG.warn("{}: a claim is left to lapse: {}", task.id(), task.redactor().describe(e));
      }
    }
  }

  private Generation refresh(Lineage lineage, Generation current) throws InterruptedException {
    if (current.spendingSince() >= startedAt) {
      throw inDoubt(null);
    }
    LoginReply reply = send(lineage, current);
    Optional<String> granted = TokenEndpoint.accessToken(reply);
    if (granted.isEmpty()) {
      RuntimeException failure = reply.failure(task.redactor());
      if (reply.isInconclusive() && mayRotate(current)) {
        throw inDoubt(failure);
      }
      unmark(lineage, current);
      throw failure instanceof Outage
              || lineage.isDurable()
              || current.number() > 0
              || !mayRotate(current)
          ? failure
          : new ConnectException(
              failure.getMessage()
                  + " (if this API rotates refresh tokens, set a new "
                  + Credentials.REFRESH_TOKEN
                  + ", and "
                  + StateSettings.BROKERS
                  + " to keep its successors)");
    }
    Generation next = current.next(reply, granted.get(), purpose);
    insist(lineage, next);
    if (next.rotation() == Rotation.ROTATES && !lineage.isDurable()) {
      LOG.error(
          "{}: the API has replaced the refresh token, and the new one is only in this worker's memory. Set {} and {} before the worker stops, or a new {} will be needed",
          task.id(),
          StateSettings.BROKERS,
          StateSettings.SECRET,
          Credentials.REFRESH_TOKEN);
    }
    return next;
  }

  private LoginReply send(Lineage lineage, Generation current) throws InterruptedException {
    try {
      if (mayRotate(current)) {
        lineage.store(current.spendingSince(System.currentTimeMillis()));
      }
      return endpoint.ask(
          "refresh_token", Map.of("refresh_token", current.refreshToken()), transport, learner);
    } catch (Outage e) {
      // A write that timed out may still land.
      unmark(lineage, current);
      throw e;
    } catch (NoReply e) {
      if (e.mayHaveArrived() && mayRotate(current)) {
        throw inDoubt(e);
      }
      unmark(lineage, current);
      throw e.asOutage();
    }
  }

  private void unmark(Lineage lineage, Generation current) throws InterruptedException {
    if (mayRotate(current)) {
      insist(lineage, current);
    }
  }

  // Beyond retry.attempts and the task's own life: this may be the only copy of a token.
  private void insist(Lineage lineage, Generation generation) throws InterruptedException {
    while (true) {
      try {
        lineage.store(generation);
        return;
      } catch (Outage e) {
        LOG.warn(
            "{}: the refresh token is not stored yet: {}", task.id(), task.redactor().describe(e));
        Thread.sleep(LONGEST_PAUSE_MS);
      }
    }
  }

  private static boolean mayRotate(Generation generation) {
    return generation.rotation() != Rotation.STAYS;
  }

  private static ConnectException inDoubt(@Nullable Throwable cause) {
    return new ConnectException(
        "A refresh has no known outcome, and may have spent the refresh token. Restart the task to try it once more, or set a new "
            + Credentials.REFRESH_TOKEN,
        cause);
  }

  private static String hash(Object value) {
    return ByteString.encodeUtf8(JsonWriter.text(value)).sha256().hex();
  }
}
