package io.millrace.common.http;

import java.io.IOException;
import java.util.Locale;
import java.util.Set;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.Response;

/**
 * Signs requests to the API's own origin, and no others. It runs once for each hop, so a redirect
 * or a next-page link to another origin gets neither the credential nor the manifest's headers.
 */
record OriginGuard(HttpUrl home, Credential credential) implements Interceptor {
  private static final Set<String> HARMLESS_HEADERS =
      Set.of(
          "accept",
          "accept-encoding",
          "connection",
          "content-length",
          "content-type",
          "host",
          "user-agent");

  static String origin(HttpUrl url) {
    return url.scheme() + "://" + url.host() + ":" + url.port();
  }

  boolean isHome(HttpUrl url) {
    return origin(url).equals(origin(home));
  }

  @Override
  public Response intercept(Chain chain) throws IOException {
    Request request = chain.request();
    if (isHome(request.url())) {
      return chain.proceed(credential.sign(request));
    }
    Request.Builder bare = request.newBuilder();
    for (String name : request.headers().names()) {
      if (!HARMLESS_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
        bare.removeHeader(name);
      }
    }
    return chain.proceed(bare.build());
  }
}
