package io.millrace.common.http;

import java.util.Locale;
import java.util.Set;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** A scheme, host and port: what a credential is for. */
public record Origin(String scheme, String host, int port) {
  private static final Set<String> HARMLESS_HEADERS =
      Set.of(
          "accept",
          "accept-encoding",
          "content-type",
          "if-modified-since",
          "if-none-match",
          "range",
          "user-agent");

  public static Origin of(HttpUrl url) {
    return new Origin(url.scheme(), url.host(), url.port());
  }

  /** Names a request without its query, which may carry a key or a signature. */
  public static String describe(Request request) {
    return request.method() + " " + of(request.url()) + request.url().encodedPath();
  }

  /** The request as another origin may see it: any of a manifest's headers may hold a key. */
  static Request forStranger(Request request, Credential credential) {
    Request.Builder bare = request.newBuilder().url(credential.removeFrom(request.url()));
    for (String name : request.headers().names()) {
      if (!HARMLESS_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
        bare.removeHeader(name);
      }
    }
    return bare.build();
  }

  boolean has(HttpUrl url) {
    return equals(of(url));
  }

  @Override
  public String toString() {
    return scheme + "://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
