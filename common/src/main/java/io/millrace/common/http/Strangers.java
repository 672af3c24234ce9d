package io.millrace.common.http;

import io.millrace.common.secret.Redactor;
import java.util.Locale;
import java.util.Set;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** What an origin that is not the API's own may see of a request. */
final class Strangers {
  // Any other of a manifest's headers may hold a key.
  private static final Set<String> HARMLESS_HEADERS =
      Set.of(
          "accept",
          "accept-encoding",
          "content-type",
          "if-modified-since",
          "if-none-match",
          "range",
          "user-agent");

  private Strangers() {}

  /** Refuses a request whose address or body would still hold a secret. */
  static Request bare(Request request, Credential credential, Origin home, Redactor redactor) {
    HttpUrl url = credential.removeFrom(request.url());
    boolean isInAddress = redactor.quotes(url.encodedPath() + "?" + url.encodedQuery());
    if (isInAddress || redactor.reveals(Bodies.of(request).utf8())) {
      throw new ApiRefusal(
          Verdict.Action.FAIL,
          redactor.redact(Origin.describe(request))
              + " is refused: its "
              + (isInAddress ? "address" : "body")
              + " holds a secret that is only for "
              + home);
    }
    Request.Builder bare = request.newBuilder().url(url);
    for (String name : request.headers().names()) {
      if (!HARMLESS_HEADERS.contains(name.toLowerCase(Locale.ROOT))
          || request.headers(name).stream().anyMatch(redactor::quotes)) {
        bare.removeHeader(name);
      }
    }
    return bare.build();
  }
}
