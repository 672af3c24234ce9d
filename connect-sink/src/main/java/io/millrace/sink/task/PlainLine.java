package io.millrace.sink.task;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** First come, first served, for a writer that takes one batch at a time. */
final class PlainLine implements Line {
  private final Deque<Entry> waiting = new ArrayDeque<>();
  private final Writer.Limits limits;

  PlainLine(Writer.Limits limits) {
    this.limits = limits;
  }

  @Override
  public void add(Entry entry) {
    waiting.add(entry);
  }

  @Override
  public List<Entry> take(int freeWriters) {
    List<Entry> batch = new ArrayList<>();
    long size = 0;
    while (!waiting.isEmpty() && batch.size() < limits.records() && size < limits.bytes()) {
      size += waiting.element().bytes();
      batch.add(waiting.remove());
    }
    return batch;
  }

  @Override
  public void release(Entry entry) {}

  @Override
  public List<Entry> drain() {
    List<Entry> all = List.copyOf(waiting);
    waiting.clear();
    return all;
  }
}
