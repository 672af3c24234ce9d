package io.millrace.common.http;

import okhttp3.HttpUrl;
import okhttp3.Request;

/** A scheme, host and port: what a credential is for. */
public record Origin(String scheme, String host, int port) {

  public static Origin of(HttpUrl url) {
    return new Origin(url.scheme(), url.host(), url.port());
  }

  /** Names a request without its query, which may carry a key or a signature. */
  public static String describe(Request request) {
    return request.method() + " " + of(request.url()) + request.url().encodedPath();
  }

  boolean has(HttpUrl url) {
    return equals(of(url));
  }

  @Override
  public String toString() {
    return scheme + "://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
