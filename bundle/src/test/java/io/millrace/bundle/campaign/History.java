package io.millrace.bundle.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;

/**
 * An endless list of changes, numbered from 0. A key that is updated gets ten changes close
 * together and then no more, so the end state of a target shows a stale write from any time.
 */
enum History {
  APPENDS,
  UPDATES,
  /** Updates, of which the last of every fifth key is a delete. */
  DELETES;

  private static final int KEYS = 20;
  private static final int WINDOW = 10 * KEYS;

  long key(long change) {
    return this == APPENDS ? change : change / WINDOW * KEYS + change % KEYS;
  }

  boolean isDelete(long change) {
    return this == DELETES && key(change) % 5 == 0 && change == lastOf(key(change));
  }

  static long lastOf(long key) {
    return (key / KEYS + 1) * WINDOW - KEYS + key % KEYS;
  }

  /** Which of a source's two tables, collections or endpoints has the change. */
  int part(long change) {
    return (int) (key(change) % 2);
  }

  Map<String, Object> record(long change) {
    return Map.of("id", key(change), "n", change, "note", "Zürich " + change);
  }

  /** The number of the change that a record holds, whose other values must fit it. */
  long changeIn(Map<?, ?> record) {
    long change = Long.parseLong(record.get("n").toString());
    record(change)
        .forEach(
            (field, value) ->
                assertThat(record.get(field)).as("%s", record).hasToString(value.toString()));
    return change;
  }
}
