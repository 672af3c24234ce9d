package io.millrace.source.api;

import com.dynatrace.hash4j.hashing.Hashing;
import io.millrace.common.value.JsonWriter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the records that a sweep meets again, by a fingerprint of their whole content: two
 * edits can share a timestamp. Forgetting one repeats a record and loses none.
 */
final class Repeats {
  // 1,000 fingerprints take 11 KB of an offset.
  private static final int MOST_STORED = 1000;
  private static final int MOST_KEPT = 200_000;

  private Set<Long> lastSweep = Set.of();
  private Map<Long, Optional<BigDecimal>> thisSweep = new LinkedHashMap<>();

  /** Takes up what an offset holds, unless this task remembers more itself. */
  void restore(Optional<String> stored) {
    if (lastSweep.isEmpty() && stored.isPresent()) {
      lastSweep = new HashSet<>();
      ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(stored.get()));
      while (bytes.remaining() >= Long.BYTES) {
        lastSweep.add(bytes.getLong());
      }
    }
  }

  /** Remembers the record, and tells whether it was met before. */
  boolean isRepeat(Object record, Optional<BigDecimal> cursor) {
    long fingerprint = Hashing.komihash5_0().hashCharsToLong(JsonWriter.text(record));
    boolean met = thisSweep.containsKey(fingerprint) || lastSweep.contains(fingerprint);
    if (thisSweep.size() < MOST_KEPT) {
      thisSweep.put(fingerprint, cursor);
    }
    return met;
  }

  /** Forgets the records that no later request can return. */
  void forgetBelow(BigDecimal lowest) {
    thisSweep.values().removeIf(cursor -> cursor.isPresent() && cursor.get().compareTo(lowest) < 0);
  }

  /** Ends the sweep, and gives what an offset can hold of it. */
  @Nullable String finish() {
    lastSweep = thisSweep.keySet();
    thisSweep = new LinkedHashMap<>();
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * Math.min(lastSweep.size(), MOST_STORED));
    lastSweep.stream().limit(MOST_STORED).forEach(bytes::putLong);
    return lastSweep.isEmpty() ? null : Base64.getEncoder().encodeToString(bytes.array());
  }
}
