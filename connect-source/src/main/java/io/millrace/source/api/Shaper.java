package io.millrace.source.api;

import static java.util.Objects.requireNonNull;

import io.millrace.common.adapter.Adapter;
import io.millrace.common.adapter.Detail;
import io.millrace.common.adapter.Shaping;
import io.millrace.common.expression.Variables;
import io.millrace.common.format.Malformed;
import io.millrace.common.http.ApiRefusal;
import io.millrace.common.http.Reply;
import io.millrace.common.http.Verdict;
import io.millrace.source.api.sweep.Ahead;
import io.millrace.source.api.sweep.Entry;
import io.millrace.source.task.Item;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Makes listed entries into records: tombstones, details, {@code normalize}. */
record Shaper(
    String endpoint, Shaping shaping, Requests requests, Optional<Adapter> adapter, Ahead ahead) {
  List<Item> items(List<Entry> entries, Variables variables) throws InterruptedException {
    Map<String, Object> details =
        shaping.detail().isPresent()
            ? details(shaping.detail().get(), entries, variables)
            : Map.of();
    List<Item> items = new ArrayList<>(entries.size());
    for (Entry entry : entries) {
      Item item = item(entry, details, variables);
      if (item != null) {
        items.add(item.at(entry.position()));
      }
    }
    return items;
  }

  /** Null for a record that was gone by the time its detail was asked for. */
  private @Nullable Item item(Entry entry, Map<String, Object> details, Variables variables) {
    Item listed = Item.of(entry.id(), entry.record());
    if (entry.problem() != null) {
      return listed.unreadable(entry.problem());
    }
    try {
      if (isDeleted(entry, variables)) {
        return Item.of(entry.id(), null);
      }
      Object record = shaping.detail().isPresent() ? details.get(entry.id()) : entry.record();
      if (record == null || record instanceof Malformed) {
        return record instanceof Malformed detail ? listed.unreadable(detail.problem()) : null;
      }
      Object normal =
          shaping.normalize().isPresent()
              ? shaping.normalize().get().one(record, variables)
              : record;
      // A null would go out as a tombstone, and delete the record.
      normal =
          normal == null || adapter.isEmpty() ? normal : adapter.get().normalize(endpoint, normal);
      return normal == null
          ? listed.unreadable("normalize gives null")
          : normal == entry.record() ? listed : Item.of(entry.id(), normal);
    } catch (IllegalArgumentException e) {
      return listed.unreadable(String.valueOf(e.getMessage()));
    }
  }

  private boolean needsDetail(Entry entry, Variables variables) {
    try {
      return entry.problem() == null && !isDeleted(entry, variables);
    } catch (IllegalArgumentException reportedWithItsItem) {
      return false;
    }
  }

  private boolean isDeleted(Entry entry, Variables variables) {
    return shaping.deleted().isPresent()
        && shaping.deleted().get().holds(entry.record(), variables);
  }

  private Map<String, Object> details(Detail detail, List<Entry> entries, Variables variables)
      throws InterruptedException {
    Map<String, Entry> wanted = new LinkedHashMap<>();
    entries.stream()
        .filter(entry -> needsDetail(entry, variables))
        .forEach(entry -> wanted.put(requireNonNull(entry.id()), entry));
    List<Entry> distinct = List.copyOf(wanted.values());
    Map<String, Object> details = new HashMap<>();
    Deque<FutureTask<Map<String, Object>>> started = new ArrayDeque<>();
    try {
      for (int from = 0; from < distinct.size() || !started.isEmpty(); from += detail.batch()) {
        if (from < distinct.size()) {
          List<Entry> batch =
              distinct.subList(from, Math.min(distinct.size(), from + detail.batch()));
          started.addLast(ahead.start(() -> fetch(detail, batch, variables)));
        }
        if (started.size() >= ahead.width() || from >= distinct.size()) {
          details.putAll(Ahead.finish(started.removeFirst()));
        }
      }
      return details;
    } finally {
      started.forEach(task -> task.cancel(true));
    }
  }

  private Map<String, Object> fetch(Detail detail, List<Entry> batch, Variables variables)
      throws InterruptedException {
    List<String> ids = batch.stream().map(entry -> requireNonNull(entry.id())).toList();
    Variables asked =
        variables
            .with("ids", ids)
            .with("id", ids.get(0))
            .with("records", batch.stream().map(Entry::record).toList())
            .with("record", batch.get(0).record());
    Reply reply;
    try {
      reply = requests.send(detail.exchange(), asked);
    } catch (ApiRefusal | IllegalArgumentException e) {
      if (e instanceof ApiRefusal refusal && refusal.action() != Verdict.Action.SKIP) {
        throw e;
      }
      if (batch.size() == 1) {
        return e instanceof ApiRefusal
            ? Map.of()
            : Map.of(
                ids.get(0), new Malformed("its detail cannot be asked for: " + e.getMessage(), ""));
      }
      // It is about one record; the others of the batch are still wanted.
      Map<String, Object> halves =
          new HashMap<>(fetch(detail, batch.subList(0, batch.size() / 2), variables));
      halves.putAll(fetch(detail, batch.subList(batch.size() / 2, batch.size()), variables));
      return halves;
    }
    Map<String, Object> found = new HashMap<>();
    for (Object record :
        reply.isEmpty() ? List.of() : detail.records().all(reply.json(), reply.describe(asked))) {
      String id =
          detail.batch() == 1
              ? ids.get(0)
              : record == null
                  ? ""
                  : Entries.id(detail.id().or(shaping::id).orElseThrow(), record, variables);
      if (record == null || !ids.contains(id)) {
        throw new ConnectException(
            "`"
                + detail.records()
                + "` gives a detail that is null, or whose id was not asked for; check detail.records and detail.id");
      }
      found.put(id, record);
    }
    return found;
  }
}
