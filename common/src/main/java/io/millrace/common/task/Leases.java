package io.millrace.common.task;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Things that the tasks of one worker share by a key, each kept for as long as it is in use. */
public final class Leases<K, V> {
  private final Map<K, V> values = new HashMap<>();
  private final Map<K, Integer> holders = new HashMap<>();
  private final Set<K> unheld = new HashSet<>();
  private final Predicate<V> letGo;

  /**
   * {@code letGo} is asked about a value that nobody holds, and must not block. It disposes of the
   * value and answers true, or answers false to be asked again later.
   */
  public Leases(Predicate<V> letGo) {
    this.letGo = letGo;
  }

  public synchronized Lease<V> take(K key, Supplier<V> maker) {
    V value = values.computeIfAbsent(key, absent -> maker.get());
    holders.merge(key, 1, Integer::sum);
    unheld.remove(key);
    return new Lease<>(value, () -> giveBack(key));
  }

  private synchronized void giveBack(K key) {
    if (holders.compute(key, (same, count) -> count == null || count == 1 ? null : count - 1)
        == null) {
      unheld.add(key);
    }
    for (K candidate : List.copyOf(unheld)) {
      if (letGo.test(requireNonNull(values.get(candidate)))) {
        values.remove(candidate);
        unheld.remove(candidate);
      }
    }
  }

  /** One holder's use of a value. It may be closed twice. */
  public static final class Lease<V> implements AutoCloseable {
    private final V value;
    private final Runnable giveBack;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Lease(V value, Runnable giveBack) {
      this.value = value;
      this.giveBack = giveBack;
    }

    public V get() {
      return value;
    }

    @Override
    public void close() {
      if (!closed.getAndSet(true)) {
        giveBack.run();
      }
    }
  }
}
