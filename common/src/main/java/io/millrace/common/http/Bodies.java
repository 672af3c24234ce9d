package io.millrace.common.http;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import okhttp3.Request;
import okhttp3.RequestBody;
import okio.Buffer;
import okio.ByteString;

/** Shows what a request would send. */
public final class Bodies {
  private Bodies() {}

  public static ByteString of(Request request) {
    try (Buffer buffer = new Buffer()) {
      requireNonNullElse(request.body(), RequestBody.EMPTY).writeTo(buffer);
      return buffer.readByteString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
