package io.millrace.sink.api;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.common.adapter.RequestTemplate;
import io.millrace.common.adapter.Write;
import io.millrace.common.expression.Expression;
import io.millrace.common.expression.Variables;
import io.millrace.common.value.Fingerprint;
import io.millrace.common.value.Values;
import io.millrace.sink.task.Placement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which request takes a record, and which other records it must not overtake. */
final class Router {

  private final ApiSink sink;
  private final AccountNames accounts;
  private final Map<String, Variables> variables = new HashMap<>();

  /** What the records of one request have in common. */
  record Lane(String account, Write write, @Nullable Object group) {
    Variables describe(List<Change> batch, Variables account) {
      return write.batching().isPresent()
          ? Change.describe(batch, group, account)
          : batch.get(0).describe(account);
    }

    // A manifest has each write once, and comparing all of one would be slow.
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
      return other instanceof Lane lane
          && write == lane.write
          && account.equals(lane.account)
          && Objects.equals(group, lane.group);
    }

    @Override
    public int hashCode() {
      return Objects.hash(account, group);
    }
  }

  Router(ApiSink sink) {
    this.sink = sink;
    this.accounts = AccountNames.of(sink.accounts().keySet());
    sink.accounts().forEach((id, api) -> variables.put(id, api.variables()));
  }

  Variables variables(String account) {
    return requireNonNull(variables.get(account));
  }

  /**
   * Empty for a tombstone that no delete takes. Throws {@link IllegalArgumentException} for a
   * record that cannot be sent.
   */
  Optional<Lane> lane(Change change) {
    String account = accounts.accountOf(change);
    Variables own = change.describe(variables(account));
    List<Write> ways = change.isTombstone() ? sink.ways().deletes() : sink.ways().writes();
    for (Write write : ways) {
      if (write.when().map(when -> when.holds(change.value(), own)).orElse(true)) {
        Optional<Expression> group = write.batching().flatMap(Write.Batching::group);
        // Only to have it fail where a failure is the record's.
        write.id().ifPresent(id -> id.one(change.value(), own));
        return Optional.of(
            new Lane(account, write, group.map(by -> by.one(change.value(), own)).orElse(null)));
      }
    }
    if (change.isTombstone()) {
      return Optional.empty();
    }
    throw new IllegalArgumentException(
        ways.isEmpty()
            ? sink.endpoint() + " has no write, and takes only tombstones"
            : "no write of "
                + sink.endpoint()
                + " takes it; it needs "
                + ways.stream()
                    .map(way -> "`" + way.when().orElseThrow() + "`")
                    .collect(joining(" or ")));
  }

  Placement place(Change change) {
    Set<Object> keys = new HashSet<>();
    try {
      if (change.key() != null) {
        // As text, since 7 and "7" reach the same object.
        Object key =
            change.key() instanceof Map ? Fingerprint.of(change.key()) : Values.text(change.key());
        keys.add(Map.entry(accounts.accountOf(change), key));
      }
      Optional<Lane> found = lane(change);
      if (found.isEmpty()) {
        return Placement.alone(keys);
      }
      Lane lane = found.get();
      target(change, lane).ifPresent(target -> keys.add(List.of(lane.account, target)));
      return new Placement(
          keys,
          lane,
          lane.write.batching().map(Write.Batching::records).orElse(1),
          sink.accounts().size() > 1 ? Optional.of(lane.account) : Optional.empty());
    } catch (IllegalArgumentException rejectedWhenWritten) {
      return Placement.alone(keys);
    }
  }

  /** What the record changes at the API: its {@code id} or, for want of a key, its path. */
  private Optional<String> target(Change change, Lane lane) {
    Variables own = change.describe(variables(lane.account));
    if (lane.write.id().isPresent()) {
      return Optional.ofNullable(lane.write.id().get().one(change.value(), own))
          .map(Values::text)
          .filter(id -> !id.isEmpty());
    }
    RequestTemplate request = lane.write.exchange().request();
    return change.key() == null
            && lane.write.batching().isEmpty()
            && lane.write.changesWhatPathNames()
        ? Optional.of(request.path(own))
        : Optional.empty();
  }
}
