package io.millrace.common.http;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import okhttp3.Connection;
import okhttp3.Interceptor;
import okhttp3.Response;

/** Notes how far a call gets, and keeps OkHttp from sending it again behind the limits' back. */
final class SingleSend implements Interceptor {
  private static final String RETRY_AFTER = "Retry-After";
  private static final Set<Connection> USED =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  @Override
  public Response intercept(Chain chain) throws IOException {
    Progress progress = requireNonNull(chain.request().tag(Progress.class));
    boolean wasKept = !USED.add(chain.connection());
    progress.stage = NoReply.Stage.SENT;
    Response response;
    try {
      response = chain.proceed(chain.request());
    } catch (IOException e) {
      if (wasKept && !(e instanceof InterruptedIOException) && !chain.call().isCanceled()) {
        progress.stage = NoReply.Stage.STALE;
      }
      throw e;
    }
    // No setting keeps OkHttp from repeating a 503 with "Retry-After: 0", or from throwing at a
    // number past an int. It leaves a decimal alone.
    String wait = response.header(RETRY_AFTER);
    return response.code() == 503 && wait != null && wait.matches("0+|\\d{10,}")
        ? response.newBuilder().header(RETRY_AFTER, wait + ".0").build()
        : response;
  }

  /** Rides on a request as its tag. */
  static final class Progress {
    NoReply.Stage stage = NoReply.Stage.CONNECTING;
  }
}
