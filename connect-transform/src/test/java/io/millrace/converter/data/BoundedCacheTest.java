package io.millrace.converter.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BoundedCacheTest {
  private final BoundedCache<String, Integer> cache = new BoundedCache<>(2, (key, size) -> size);

  @Test
  void dropsTheLeastRecentlyUsedPastTheCount() {
    cache.put("a", 1);
    cache.put("b", 2);
    assertThat(cache.get("a", key -> 9)).isEqualTo(1);
    cache.put("c", 3);

    assertThat(Stream.of("a", "b", "c").map(cache::find)).containsExactly(1, null, 3);
  }

  @Test
  void keepsOnlyTheNewestPastTheSize() {
    cache.put("small", 1);
    cache.put("huge", BoundedCache.MAX_TOTAL_SIZE + 1);

    assertThat(cache.find("small")).isNull();
    assertThat(cache.find("huge")).isNotNull();
  }
}
