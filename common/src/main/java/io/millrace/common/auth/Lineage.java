package io.millrace.common.auth;

import static java.util.Objects.requireNonNull;

import io.millrace.common.state.State;
import io.millrace.common.state.StateSettings;
import io.millrace.common.state.Vault;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;

/**
 * The stored descendants of the refresh token in the settings. They lie under a hash of that token,
 * so a new one starts afresh, and connectors that were given the same one share its successors.
 * Each generation has a key of its own, so a write that lands late cannot replace a newer one.
 */
final class Lineage implements AutoCloseable {
  private static final String NAMESPACE = "oauth/";

  private final String id;
  private final Generation first;
  private final Optional<Vault> vault;
  private final State state;

  Lineage(String id, Generation first, StateSettings settings) {
    this.id = id;
    this.first = first;
    this.vault = settings.hasTopic() ? Optional.of(settings.vault()) : Optional.empty();
    this.state = settings.hasTopic() ? settings.open(NAMESPACE) : State.inMemory(NAMESPACE);
  }

  boolean isDurable() {
    return vault.isPresent();
  }

  /** Where the topic has none, a task that ran here without one may have left the newest. */
  Generation newest() throws InterruptedException {
    Optional<Generation> stored = newestIn(state, vault);
    if (stored.isPresent() || !isDurable()) {
      return stored.orElse(first);
    }
    try (State memory = State.inMemory(NAMESPACE)) {
      return newestIn(memory, Optional.empty()).map(Generation::withoutAccess).orElse(first);
    }
  }

  void store(Generation generation) throws InterruptedException {
    String key = key(generation.number());
    state.put(
        key, vault.map(cipher -> cipher.seal(key, generation.json())).orElseGet(generation::json));
  }

  /** The right to refresh the generation, for as long as {@code lease}. */
  Optional<String> claim(Generation generation, Duration lease) throws InterruptedException {
    return state.claim(key(generation.number()), lease);
  }

  /** Gives up a claim, and drops the generations that a newer one has replaced. */
  void release(String claim) throws InterruptedException {
    state.remove(claim);
    SortedMap<String, String> stored = state.read(id + "/");
    if (!stored.isEmpty()) {
      for (String key : stored.headMap(stored.lastKey()).keySet()) {
        state.remove(key);
      }
    }
  }

  @Override
  public void close() {
    state.close();
  }

  private Optional<Generation> newestIn(State place, Optional<Vault> cipher)
      throws InterruptedException {
    SortedMap<String, String> stored = place.read(id + "/");
    if (stored.isEmpty()) {
      return Optional.empty();
    }
    String key = stored.lastKey();
    String value = requireNonNull(stored.get(key));
    long number = Long.parseLong(key.substring(id.length() + 1));
    return Optional.of(
        Generation.parse(number, cipher.map(opener -> opener.open(key, value)).orElse(value)));
  }

  // Padded, so that the keys sort by number.
  private String key(long number) {
    return String.format(Locale.ROOT, "%s/%012d", id, number);
  }
}
