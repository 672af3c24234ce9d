package io.millrace.source.api.sweep;

import static java.util.Objects.requireNonNullElse;

import io.millrace.common.value.Fingerprint;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the records that a sweep meets again, by a fingerprint of their whole content: two
 * edits can share a timestamp. Forgetting one repeats a record, and loses none.
 *
 * <p>Once a version of a record has gone out, only that very version counts as a repeat. Whatever
 * the API lists after it goes out again, so the topic always ends with what was listed last.
 */
final class Repeats {
  // 1,000 fingerprints take 11 KB of an offset.
  private static final int MOST_STORED = 1000;
  private static final int MOST_KEPT = 50_000;

  private record Version(
      long fingerprint,
      @Nullable BigDecimal cursor,
      boolean delivered,
      @Nullable Version earlier) {}

  private final boolean isLog;
  private final LinkedHashMap<Long, Version> thisSweep = new LinkedHashMap<>();
  private final Map<Long, Version> recent = new HashMap<>();
  private Set<Long> lastSweep = Set.of();

  /** A log lists the earlier versions of a record too, so all of them are remembered. */
  Repeats(boolean isLog) {
    this.isLog = isLog;
  }

  static Set<Long> decode(String stored) {
    Set<Long> fingerprints = new HashSet<>();
    ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(stored));
    while (bytes.remaining() >= Long.BYTES) {
      fingerprints.add(bytes.getLong());
    }
    return fingerprints;
  }

  /** Takes up what an offset holds, unless this task remembers more itself. */
  void restore(Set<Long> stored) {
    lastSweep = lastSweep.isEmpty() ? stored : lastSweep;
  }

  /** Remembers the record; one at or above {@code comesAgain} will be met by the next sweep too. */
  boolean isNew(Entry entry, @Nullable BigDecimal comesAgain) {
    long fingerprint = Fingerprint.of(entry.record());
    long identity = entry.identity();
    Version known =
        requireNonNullElse(
            thisSweep.get(identity),
            recent.getOrDefault(identity, new Version(0, null, false, null)));
    boolean isNew =
        known.delivered ? known.fingerprint != fingerprint : !lastSweep.contains(fingerprint);
    Version version =
        new Version(
            fingerprint,
            entry.cursor(),
            known.delivered || isNew,
            isLog && known.cursor != null ? known : null);
    thisSweep.put(identity, version);
    recent.remove(identity);
    if (thisSweep.size() > MOST_KEPT) {
      Map.Entry<Long, Version> eldest = thisSweep.entrySet().iterator().next();
      if (comesAgain != null
          && isAtLeast(eldest.getValue(), comesAgain)
          && recent.size() < MOST_KEPT) {
        recent.put(eldest.getKey(), eldest.getValue());
      }
      thisSweep.remove(eldest.getKey());
    }
    return isNew;
  }

  /** Ends the sweep, and gives what an offset can hold of those that the next will meet. */
  @Nullable String finish(@Nullable BigDecimal comesAgain, @Nullable BigDecimal stillOpen) {
    lastSweep =
        Stream.concat(recent.values().stream(), thisSweep.values().stream())
            .flatMap(latest -> Stream.iterate(latest, Objects::nonNull, version -> version.earlier))
            .filter(version -> comesAgain == null || isAtLeast(version, comesAgain))
            .filter(
                version ->
                    stillOpen == null || version.cursor == null || !isAtLeast(version, stillOpen))
            .map(Version::fingerprint)
            .collect(Collectors.toSet());
    thisSweep.clear();
    recent.clear();
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * Math.min(lastSweep.size(), MOST_STORED));
    lastSweep.stream().sorted().limit(MOST_STORED).forEach(bytes::putLong);
    return lastSweep.isEmpty() ? null : Base64.getEncoder().encodeToString(bytes.array());
  }

  private static boolean isAtLeast(Version version, BigDecimal lowest) {
    return version.cursor == null || version.cursor.compareTo(lowest) >= 0;
  }
}
