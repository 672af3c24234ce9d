package io.millrace.converter.data;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/** Keeps the most recently used entries, up to a count and up to a total size. Thread-safe. */
public final class BoundedCache<K, V> {
  /** Of schema text; what is compiled from a schema grows in proportion to it. */
  static final int MAX_TOTAL_SIZE = 8 << 20;

  private final Map<K, Sized<V>> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final int maxEntries;
  private final ToIntBiFunction<K, V> size;
  private long totalSize;

  public BoundedCache(int maxEntries, ToIntBiFunction<K, V> size) {
    this.maxEntries = maxEntries;
    this.size = size;
  }

  /** The loader runs outside the lock, so two threads may load the same key. */
  public V get(K key, Function<K, V> loader) {
    V value = find(key);
    if (value == null) {
      value = loader.apply(key);
      put(key, value);
    }
    return value;
  }

  public synchronized @Nullable V find(K key) {
    Sized<V> entry = entries.get(key);
    return entry == null ? null : entry.value();
  }

  public synchronized void put(K key, V value) {
    Sized<V> entry = new Sized<>(value, size.applyAsInt(key, value));
    Sized<V> replaced = entries.put(key, entry);
    totalSize += entry.size() - (replaced == null ? 0L : replaced.size());
    Iterator<Sized<V>> oldestFirst = entries.values().iterator();
    while (entries.size() > 1 && (entries.size() > maxEntries || totalSize > MAX_TOTAL_SIZE)) {
      totalSize -= oldestFirst.next().size();
      oldestFirst.remove();
    }
  }

  private record Sized<V>(V value, int size) {}
}
