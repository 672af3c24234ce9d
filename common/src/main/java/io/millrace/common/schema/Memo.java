package io.millrace.common.schema;

import java.util.Objects;
import java.util.function.Function;
import org.apache.kafka.common.cache.Cache;
import org.apache.kafka.common.cache.LRUCache;
import org.jspecify.annotations.Nullable;

/** Remembers what was derived for the schemas or topics last seen. For one thread at a time. */
public final class Memo<K, V> {
  private static final int CAPACITY = 1024;

  private final Function<K, V> derive;
  private final Cache<K, V> recent = new LRUCache<>(CAPACITY);
  private @Nullable K lastKey;
  private @Nullable V lastValue;

  public Memo(Function<K, V> derive) {
    this.derive = derive;
  }

  public V get(K key) {
    V value = lastValue;
    if (value == null || !Objects.equals(key, lastKey)) {
      value = recent.get(key);
      if (value == null) {
        value = derive.apply(key);
        recent.put(key, value);
      }
      lastKey = key;
      lastValue = value;
    }
    return value;
  }
}
