package io.millrace.source.webhook;

import io.millrace.common.state.State;
import io.millrace.common.task.Outage;
import io.millrace.common.task.TaskServices;
import io.millrace.common.value.Fingerprint;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one subscription for the public address. The API's own list says whether there is one, so a
 * restart, a lost reply or lost offsets make no second.
 */
final class Subscriber implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Subscriber.class);
  private static final Duration LEASE = Duration.ofMinutes(1);

  private final Subscribing plan;
  private final TaskServices task;
  private final SubscriptionApi api;
  // Present where the API chooses the secret, which it tells only once.
  private final Optional<State> state;
  private final String secretKey;
  private boolean hasTriedToCreate;
  private boolean awaitsSecret;
  private boolean cancelled;

  Subscriber(Subscribing plan, Duration timeout, TaskServices task) {
    this.plan = plan;
    this.task = task;
    api = new SubscriptionApi(plan, timeout, task);
    state = plan.yieldsSecret() ? Optional.of(plan.state().open("webhook/")) : Optional.empty();
    secretKey = Fingerprint.hex(plan.url());
  }

  /** Tells {@code trust} the secret that the API chose, as soon as it is known. */
  void subscribe(boolean needsSecret, Consumer<String> trust) throws InterruptedException {
    if (state.isEmpty()) {
      task.retries().run(() -> createOrUpdate(false));
      return;
    }
    task.retries().run(this::storedSecret).ifPresent(trust);
    // The task that this one replaces may be between the API's reply and the state topic.
    String claim = task.retries().run(this::claim);
    try {
      Optional<String> stored = task.retries().run(this::storedSecret);
      Optional<String> issued =
          task.retries().run(() -> createOrUpdate(needsSecret && stored.isEmpty()));
      issued.or(() -> stored).ifPresent(trust);
      if (issued.isPresent()) {
        store(secretKey, plan.state().vault().seal(secretKey, issued.get()));
      }
    } finally {
      store(claim, null);
    }
  }

  /** Ends {@link #subscribe} on its thread: at once, unless a secret would be lost by that. */
  synchronized void cancel(Thread subscribing) {
    cancelled = true;
    if (awaitsSecret) {
      CompletableFuture.delayedExecutor(LEASE.toSeconds() / 2, TimeUnit.SECONDS)
          .execute(subscribing::interrupt);
    } else {
      subscribing.interrupt();
    }
  }

  /** Returns the ids of the subscriptions that were there. */
  List<String> unsubscribe() throws InterruptedException {
    List<String> ids = api.deleteAll();
    if (state.isPresent()) {
      store(secretKey, null);
    }
    return ids;
  }

  @Override
  public void close() {
    api.close();
    state.ifPresent(State::close);
  }

  /** Returns the secret of a new subscription, where the API chooses it. */
  private Optional<String> createOrUpdate(boolean lacksSecret) throws InterruptedException {
    // The secret of one that was made a moment ago went with the reply that was lost.
    if (hasTriedToCreate && state.isPresent()) {
      api.deleteAll();
    }
    List<String> ids = api.existing();
    if (ids.isEmpty()) {
      beginCreation();
      Optional<String> secret = api.create();
      LOG.info("{}: subscribed to the API's webhooks", task.id());
      return secret;
    }
    // Replacing it would drop the events that the API is still trying to deliver.
    if (lacksSecret) {
      throw new ConnectException(
          "The API already has the subscription "
              + ids.get(0)
              + " for public.url, and its secret is not stored. Set secret to it, or delete that subscription");
    }
    if (ids.size() == 1) {
      api.update(ids.get(0));
    } else {
      LOG.warn(
          "{}: the subscriptions {} all call public.url, and stay as they are", task.id(), ids);
    }
    return Optional.empty();
  }

  private void beginCreation() throws InterruptedException {
    // After a crash, the secret of a subscription that is gone must not pass for the new one's.
    if (storedSecret().isPresent()) {
      store(secretKey, null);
    }
    synchronized (this) {
      if (cancelled) {
        throw new InterruptedException("The task is stopping");
      }
      awaitsSecret = state.isPresent();
    }
    hasTriedToCreate = true;
  }

  private String claim() throws InterruptedException {
    return state
        .orElseThrow()
        .claim(secretKey, LEASE)
        .orElseThrow(() -> new Outage("Another task is subscribing", null));
  }

  private Optional<String> storedSecret() throws InterruptedException {
    return state.isEmpty()
        ? Optional.empty()
        : Optional.ofNullable(state.get().read(secretKey).get(secretKey))
            .map(encrypted -> plan.state().vault().open(secretKey, encrypted));
  }

  /** A null removes the key. */
  private void store(String key, @Nullable String value) throws InterruptedException {
    task.retries()
        .run(
            () -> {
              if (value == null) {
                state.orElseThrow().remove(key);
              } else {
                state.orElseThrow().put(key, value);
              }
              return key;
            });
  }
}
