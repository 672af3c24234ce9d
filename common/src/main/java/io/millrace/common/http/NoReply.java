package io.millrace.common.http;

import io.millrace.common.task.Outage;
import java.io.IOException;
import okhttp3.Request;

/** A request that got no whole reply. */
public final class NoReply extends Exception {
  /** How far the request got. */
  enum Stage {
    CONNECTING,
    /** It failed on a kept connection, which the server may have closed while it lay idle. */
    STALE,
    SENT
  }

  private final Stage stage;

  NoReply(Request request, Stage stage, IOException cause) {
    super(Origin.describe(request) + " got no whole reply", cause);
    this.stage = stage;
  }

  /** Whether the server may have acted on the request. */
  public boolean mayHaveArrived() {
    return stage != Stage.CONNECTING;
  }

  public Outage asOutage() {
    return new Outage(String.valueOf(getMessage()), getCause());
  }

  boolean wasStale() {
    return stage == Stage.STALE;
  }
}
