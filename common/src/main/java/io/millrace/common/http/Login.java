package io.millrace.common.http;

/** The source of one account's credential. Safe to share between threads. */
public interface Login extends AutoCloseable {
  /** The credential to use now. Getting one may meet an {@link io.millrace.common.task.Outage}. */
  Credential credential() throws InterruptedException;

  /** Notes that the API refused a credential, and tells whether another can be had. */
  default boolean replace(Credential refused) {
    return false;
  }

  @Override
  default void close() {}
}
