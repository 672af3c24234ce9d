package io.millrace.common.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** Proves to an API who is asking. */
public interface Credential {
  Credential NONE = request -> request;

  Request sign(Request request);

  /** The address without this credential, which an API may have copied into a link. */
  default HttpUrl removeFrom(HttpUrl url) {
    return url;
  }

  /** Whether another task obtained it, so that its refusal says nothing about a new one. */
  default boolean isSecondHand() {
    return false;
  }

  static Credential header(String name, String value) {
    if (!value.chars().allMatch(c -> c >= ' ' && c <= '~')) {
      throw new IllegalArgumentException("has a character that an HTTP header cannot hold");
    }
    return request -> request.newBuilder().header(name, value).build();
  }

  static Credential basic(String username, String password) {
    return header("Authorization", Credentials.basic(username, password, UTF_8));
  }

  static Credential query(String name, String value) {
    return new Credential() {
      @Override
      public Request sign(Request request) {
        HttpUrl url = request.url().newBuilder().setQueryParameter(name, value).build();
        return request.newBuilder().url(url).build();
      }

      @Override
      public HttpUrl removeFrom(HttpUrl url) {
        return url.queryParameterValues(name).contains(value)
            ? url.newBuilder().removeAllQueryParameters(name).build()
            : url;
      }
    };
  }
}
