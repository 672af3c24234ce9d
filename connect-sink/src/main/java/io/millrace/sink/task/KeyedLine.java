package io.millrace.sink.task;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * Lets records go as their {@link Placement}s allow, oldest first. So no key is twice in a batch,
 * or in two batches at once. No step looks at the records that wait behind a key.
 *
 * <p>An account gets another writer only while it has fewer than are free. One that is out of reach
 * so keeps at most half of them waiting, the next half of the rest, and the others go on.
 */
final class KeyedLine implements Line {
  private static final Comparator<Slot> BY_AGE = Comparator.comparingLong(slot -> slot.turn);

  private final Function<SinkRecord, Placement> placer;
  private final long bytes;
  // The first of each queue is ready, taken, or waiting for another of its keys.
  private final Map<Object, Deque<Slot>> byKey = new HashMap<>();
  private final Map<Optional<String>, Account> accounts = new HashMap<>();
  private final Map<Object, NavigableSet<Slot>> readyByGroup = new HashMap<>();
  private final Map<Entry, Slot> taken = new HashMap<>();
  private long turns;

  private static final class Account {
    final NavigableSet<Slot> ready = new TreeSet<>(BY_AGE);
    int batches;
  }

  private static final class Slot {
    final Entry entry;
    final Placement placement;
    final long turn;
    int keysAwaited;
    boolean leadsBatch;

    Slot(Entry entry, Placement placement, long turn) {
      this.entry = entry;
      this.placement = placement;
      this.turn = turn;
    }
  }

  KeyedLine(Function<SinkRecord, Placement> placer, long bytes) {
    this.placer = placer;
    this.bytes = bytes;
  }

  @Override
  public void add(Entry entry) {
    SinkRecord record = entry.record();
    Slot slot =
        new Slot(entry, record == null ? Placement.alone(Set.of()) : placer.apply(record), turns++);
    for (Object key : slot.placement.keys()) {
      Deque<Slot> queue = byKey.computeIfAbsent(key, first -> new ArrayDeque<>(1));
      slot.keysAwaited += queue.isEmpty() ? 0 : 1;
      queue.add(slot);
    }
    admit(slot);
  }

  @Override
  public List<Entry> take(int freeWriters) {
    Slot first = oldestThatMayGo(freeWriters);
    if (first == null) {
      return List.of();
    }
    Placement oldest = first.placement;
    Account account = accountOf(first);
    account.batches++;
    first.leadsBatch = true;
    NavigableSet<Slot> group = requireNonNull(readyByGroup.get(oldest.group()));
    List<Entry> batch = new ArrayList<>();
    for (long size = 0; !group.isEmpty() && batch.size() < oldest.records() && size < bytes; ) {
      Slot slot = requireNonNull(group.pollFirst());
      account.ready.remove(slot);
      taken.put(slot.entry, slot);
      batch.add(slot.entry);
      size += slot.entry.bytes();
    }
    if (group.isEmpty()) {
      readyByGroup.remove(oldest.group());
    }
    return batch;
  }

  @Override
  public void release(Entry entry) {
    Slot slot = requireNonNull(taken.remove(entry));
    if (slot.leadsBatch) {
      accountOf(slot).batches--;
    }
    for (Object key : slot.placement.keys()) {
      Deque<Slot> queue = requireNonNull(byKey.get(key));
      queue.remove();
      if (queue.isEmpty()) {
        byKey.remove(key);
      } else {
        queue.element().keysAwaited--;
        admit(queue.element());
      }
    }
  }

  @Override
  public List<Entry> drain() {
    NavigableSet<Slot> all = new TreeSet<>(BY_AGE);
    accounts.values().forEach(account -> all.addAll(account.ready));
    byKey.values().forEach(all::addAll);
    taken.values().forEach(all::remove);
    byKey.values().forEach(queue -> queue.removeIf(all::contains));
    byKey.values().removeIf(Deque::isEmpty);
    accounts.values().forEach(account -> account.ready.clear());
    readyByGroup.clear();
    return all.stream().map(slot -> slot.entry).toList();
  }

  private @Nullable Slot oldestThatMayGo(int freeWriters) {
    Slot oldest = null;
    for (Account account : accounts.values()) {
      Slot first = account.ready.isEmpty() ? null : account.ready.first();
      if (first != null
          && (first.placement.account().isEmpty() || account.batches < freeWriters)
          && (oldest == null || first.turn < oldest.turn)) {
        oldest = first;
      }
    }
    return oldest;
  }

  private Account accountOf(Slot slot) {
    return accounts.computeIfAbsent(slot.placement.account(), first -> new Account());
  }

  private void admit(Slot slot) {
    if (slot.keysAwaited == 0) {
      accountOf(slot).ready.add(slot);
      readyByGroup
          .computeIfAbsent(slot.placement.group(), first -> new TreeSet<>(BY_AGE))
          .add(slot);
    }
  }
}
