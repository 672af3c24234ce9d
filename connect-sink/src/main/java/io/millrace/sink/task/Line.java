package io.millrace.sink.task;

import java.util.List;

/** The records that wait, and the rule for which of them make the next batch. */
interface Line {
  void add(Entry entry);

  /** The next batch, for one of so many free writers; empty where no record may go now. */
  List<Entry> take(int freeWriters);

  /** A record that was taken is out of the way: it has its outcome, or will be added again. */
  void release(Entry entry);

  /** Takes out all that wait, oldest first. */
  List<Entry> drain();
}
