package io.millrace.source.api;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One page of an API's list; {@code next} is null on the last. */
record Listing(
    List<Object> records, @Nullable Pointer next, Optional<Instant> serverTime, long bytes) {}
