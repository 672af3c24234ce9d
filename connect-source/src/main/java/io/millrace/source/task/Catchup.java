package io.millrace.source.task;

import java.util.List;

/**
 * Passes over what a limited run had sent behind its position, so that a limit smaller than a page
 * still gets on from one start of the task to the next. It passes over nothing but the very same
 * records in the very same order; otherwise the read has to begin again.
 */
final class Catchup {
  private final Checkpoint stored;
  private Tally passed = Tally.NONE;

  Catchup(Checkpoint stored) {
    this.stored = stored;
  }

  /** The page, less what was sent before. */
  Page rest(Page page) {
    int skipped = 0;
    while (isBehind() && skipped < page.items().size()) {
      passed = passed.plus(page.items().get(skipped++));
    }
    boolean moved = !page.position().equals(stored.position());
    if (isBehind() ? moved && passed.count() > 0 : !passed.equals(stored.ahead())) {
      throw new Reader.Pages.Rewind();
    }
    if (isBehind()) {
      return new Page(List.of(), stored.position(), 0);
    }
    return skipped == 0
        ? page
        : new Page(
            page.items().subList(skipped, page.items().size()),
            page.position(),
            page.bytes(),
            page.whenDelivered());
  }

  /** Called when the reader has no more. */
  void end() {
    if (isBehind()) {
      throw new Reader.Pages.Rewind();
    }
  }

  private boolean isBehind() {
    return passed.count() < stored.ahead().count();
  }
}
