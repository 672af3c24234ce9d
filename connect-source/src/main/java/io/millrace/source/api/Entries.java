package io.millrace.source.api;

import io.millrace.common.adapter.Read;
import io.millrace.common.adapter.RecordSelector;
import io.millrace.common.expression.Expression;
import io.millrace.common.expression.Variables;
import io.millrace.common.format.Malformed;
import io.millrace.common.format.SpooledRecords;
import io.millrace.common.http.Reply;
import io.millrace.common.value.Values;
import io.millrace.source.api.sweep.Entry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Finds the records in a reply, and the id and cursor value of each. */
record Entries(Read read, Variables variables) {
  /** The items of the list, before the selector drops or reshapes any. */
  List<?> items(Reply reply) {
    RecordSelector selector = read.records();
    try {
      if (selector.path().isEmpty()) {
        List<?> selected = selector.whole().all(reply.json(), variables);
        // `.["a b"]` means the same as `.["a b"][]`.
        return selected.size() == 1
                && selected.get(0) instanceof List<?> list
                && !selector.whole().toString().endsWith("[]")
            ? list
            : selected;
      }
      Object found = reply.json();
      for (String key : selector.path().get()) {
        found = found instanceof Map<?, ?> fields ? fields.get(key) : null;
      }
      if (found instanceof List<?> list) {
        return list;
      }
      // With [], an object stands for its values; an error message in place of a list must not.
      if (found instanceof Map<?, ?> object
          && (!selector.whole().toString().contains("[]")
              || object.values().stream().allMatch(Map.class::isInstance))) {
        return selector.whole().toString().contains("[]")
            ? List.copyOf(object.values())
            : List.of(object);
      }
      throw new IllegalArgumentException(
          "`" + selector.whole() + "` finds " + Values.describe(found));
    } catch (IllegalArgumentException e) {
      String shape =
          reply.json() instanceof Map<?, ?> fields
              ? "has the keys " + fields.keySet()
              : "is " + Values.describe(reply.json());
      throw new ConnectException("The records were not found in a reply that " + shape, e);
    }
  }

  /**
   * The entries of these items. Those of a spooled reply are parsed anew for each stream, and
   * closing a stream deletes its file.
   */
  Supplier<Stream<Entry>> of(List<?> items) {
    if (items instanceof SpooledRecords spooled) {
      return () ->
          Stream.of(spooled)
              .onClose(spooled::close)
              .mapMulti(
                  (file, each) -> {
                    try {
                      file.replay(item -> add(item, each));
                    } catch (IOException e) {
                      throw new UncheckedIOException(e);
                    }
                  });
    }
    List<Entry> entries = new ArrayList<>(items.size());
    items.forEach(item -> add(item, entries::add));
    return entries::stream;
  }

  private void add(@Nullable Object item, Consumer<Entry> entries) {
    if (item == null) {
      throw new ConnectException(
          "The records were not found: `" + read.records().whole() + "` gives null");
    }
    if (item instanceof Malformed malformed) {
      entries.accept(new Entry(malformed.text(), null, null, false, malformed.problem(), null));
      return;
    }
    try {
      List<?> records =
          read.records()
              .rest()
              .<List<?>>map(rest -> rest.all(item, variables))
              .orElseGet(() -> List.of(item));
      if (records.isEmpty()) {
        // It has its place in the list all the same, and its cursor value if it has the same shape.
        Entry dropped = entry(item);
        entries.accept(new Entry(item, dropped.id(), dropped.cursor(), true, null, null));
      }
      records.forEach(
          record ->
              entries.accept(
                  record == null
                      ? new Entry(
                          item,
                          null,
                          null,
                          false,
                          "`" + read.records().whole() + "` gives null",
                          null)
                      : entry(record)));
    } catch (IllegalArgumentException e) {
      entries.accept(new Entry(item, null, null, false, e.getMessage(), null));
    }
  }

  private Entry entry(Object record) {
    String id = null;
    BigDecimal value = null;
    try {
      id = read.shaping().id().map(selector -> id(selector, record, variables)).orElse(null);
      Object field =
          read.cursor().map(cursor -> cursor.field().one(record, variables)).orElse(null);
      value =
          field == null || field.equals("")
              ? null
              : read.cursor().orElseThrow().format().read(field);
      return new Entry(record, id, value, false, null, null);
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      return new Entry(record, id, value, false, e.getMessage(), null);
    }
  }

  static String id(Expression selector, Object record, Variables variables) {
    Object id = selector.one(record, variables);
    if (id == null) {
      throw new IllegalArgumentException(
          "it has no id at `"
              + selector
              + "`"
              + (record instanceof Map<?, ?> fields ? "; its keys are " + fields.keySet() : ""));
    }
    return Values.text(id);
  }
}
