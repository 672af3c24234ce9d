package io.millrace.common.auth;

import io.millrace.common.http.Credential;
import io.millrace.common.http.Login;
import io.millrace.common.http.NoReply;
import io.millrace.common.http.Transport;
import io.millrace.common.task.TaskId;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one token for all requests of an account, and gets the next when it is old or refused. That
 * happens on a thread of its own, which no stop interrupts: a refresh that has spent its token must
 * live to store the new one.
 */
final class RenewingLogin implements Login {
  // Counted from the start of a renewal, so that many accounts together hold up a stop no longer.
  private static final Duration GRACE = Duration.ofMillis(600);

  private final Source source;
  private final TaskId task;
  private @Nullable Token token;
  private boolean refused;
  private @Nullable CompletableFuture<Token> renewal;
  private long graceEnd;
  private boolean closed;

  RenewingLogin(Source source, TaskId task) {
    this.source = source;
    this.task = task;
  }

  @Override
  public Credential credential() throws InterruptedException {
    try {
      return next().get().credential();
    } catch (CancellationException e) {
      throw new InterruptedException("The task is stopping");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof InterruptedException stopping) {
        throw stopping;
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new ConnectException("Cannot get a token", e.getCause());
    }
  }

  @Override
  public synchronized boolean replace(Credential used) {
    // Many requests meet the same refusal, and the later ones must not discard its successor.
    refused |= token != null && token.credential() == used;
    return true;
  }

  @Override
  public synchronized void close() {
    closed = true;
    source.close();
    try {
      // The worker may exit next, and take a refresh that is nearly done with it.
      while (renewal != null && graceEnd - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, graceEnd - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (renewal != null) {
      renewal.cancel(false);
    }
  }

  private synchronized CompletableFuture<Token> next() throws InterruptedException {
    if (closed) {
      throw new InterruptedException("The task is stopping");
    }
    if (token != null && !refused && token.isFresh()) {
      return CompletableFuture.completedFuture(token);
    }
    if (renewal == null) {
      CompletableFuture<Token> started = new CompletableFuture<>();
      Optional<String> worn = Optional.ofNullable(token).filter(old -> refused).map(Token::text);
      renewal = started;
      graceEnd = System.nanoTime() + GRACE.toNanos();
      task.startThread("login", () -> renew(started, worn));
    }
    return renewal;
  }

  private void renew(CompletableFuture<Token> outcome, Optional<String> worn) {
    try {
      Token obtained = source.obtain(worn);
      finish(obtained);
      outcome.complete(obtained);
    } catch (InterruptedException | RuntimeException | Error e) {
      finish(null);
      outcome.completeExceptionally(e);
    }
  }

  private synchronized void finish(@Nullable Token obtained) {
    if (obtained != null) {
      token = obtained;
      refused = false;
    }
    renewal = null;
    notifyAll();
  }

  /** Where tokens come from. It is asked by one thread at a time. */
  interface Source {
    /** {@code refused} is the text of a token that the API no longer takes. */
    Token obtain(Optional<String> refused) throws InterruptedException;

    /** Breaks off what can be broken off without loss. It does not block. */
    void close();
  }

  /** A source whose request can be repeated, and broken off, at no cost. */
  static Login repeatable(Transport transport, TaskId task, Asker asker) {
    Transport own = transport.unpooled();
    return new RenewingLogin(
        new Source() {
          @Override
          public Token obtain(Optional<String> refused) throws InterruptedException {
            try {
              return asker.ask(own);
            } catch (NoReply e) {
              throw e.asOutage();
            }
          }

          @Override
          public void close() {
            own.close();
          }
        },
        task);
  }

  /** Makes one request for a token. */
  interface Asker {
    Token ask(Transport transport) throws NoReply, InterruptedException;
  }
}
