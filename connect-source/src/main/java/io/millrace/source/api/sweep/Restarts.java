package io.millrace.source.api.sweep;

import io.millrace.common.http.ApiRefusal;
import io.millrace.common.http.Verdict;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Begins a walk again where the API no longer knows its page: by a rule, or a stored token. */
final class Restarts implements Walk {
  private static final Logger LOG = LoggerFactory.getLogger(Restarts.class);
  private static final int MOST_RESTARTS = 5;

  private final Function<@Nullable Pointer, Walk> walks;
  private Walk walk;
  private boolean isResuming;
  private boolean isAtStart;
  private int restarts;

  Restarts(@Nullable Pointer resume, Function<@Nullable Pointer, Walk> walks) {
    this.walks = walks;
    this.walk = walks.apply(resume);
    this.isResuming = resume != null;
    this.isAtStart = resume == null;
  }

  @Override
  public Step next() throws InterruptedException {
    try {
      Step step = walk.next();
      isResuming = false;
      isAtStart = false;
      return step;
    } catch (ApiRefusal e) {
      boolean mayHelp =
          e.action() == Verdict.Action.RESTART || (isResuming && e.action() == Verdict.Action.FAIL);
      if (!mayHelp || isAtStart || ++restarts > MOST_RESTARTS) {
        throw e;
      }
      LOG.info("The API no longer accepts a page, so its list is read from the first again");
      walk.cancel();
      walk = walks.apply(null);
      isResuming = false;
      isAtStart = true;
      return next();
    }
  }

  @Override
  public void cancel() {
    walk.cancel();
  }
}
