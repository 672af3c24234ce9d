package io.millrace.common.http;

import org.apache.kafka.connect.errors.ConnectException;

/** A reply that trying again will not change. */
public final class ApiRefusal extends ConnectException {
  private final Verdict.Action action;

  ApiRefusal(Verdict.Action action, String message) {
    super(message);
    this.action = action;
  }

  /** What the rules ask of the caller: to restart, to skip, to reject or to fail. */
  public Verdict.Action action() {
    return action;
  }
}
