package io.millrace.converter.registry;

import io.millrace.converter.data.BoundedCache;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what came of asking the registry. A refusal is kept for a moment too, so that a run of
 * bad records costs one call; an outage is never kept.
 */
public final class Answers<K, V> {
  private static final Duration REFUSAL_LIFE = Duration.ofSeconds(5);

  private final BoundedCache<K, Answer<V>> cache;
  private final @Nullable Duration life;
  private final ToIntFunction<V> size;

  /** With no {@code life}, an answer holds for ever. */
  public Answers(int maxEntries, @Nullable Duration life, ToIntFunction<V> size) {
    cache = new BoundedCache<>(maxEntries, (key, answer) -> answer.size());
    this.life = life;
    this.size = size;
  }

  public V get(K key, Function<K, V> ask) {
    Answer<V> answer = cache.find(key);
    if (answer == null || answer.hasExpired()) {
      answer = ask(key, ask);
      cache.put(key, answer);
    }
    return answer.outcome().get();
  }

  private Answer<V> ask(K key, Function<K, V> ask) {
    try {
      V value = ask.apply(key);
      return new Answer<>(() -> value, size.applyAsInt(value), life, System.nanoTime());
    } catch (DataException refusal) {
      String reason = String.valueOf(refusal.getMessage());
      Supplier<V> refuse =
          () -> {
            throw new DataException(reason, refusal.getCause());
          };
      return new Answer<>(refuse, reason.length(), REFUSAL_LIFE, System.nanoTime());
    }
  }

  private record Answer<V>(Supplier<V> outcome, int size, @Nullable Duration life, long bornNanos) {
    boolean hasExpired() {
      return life != null && System.nanoTime() - bornNanos >= life.toNanos();
    }
  }
}
