package io.millrace.converter.registry;

import io.millrace.common.value.JsonReader;
import java.io.IOException;
import java.util.Map;
import okhttp3.Response;
import okio.BufferedSource;

/**
 * A status, and the JSON object that came with it: an empty one where the body is anything else.
 */
record Reply(int status, Map<?, ?> body) {
  private static final int MAX_MEGABYTES = 16;
  private static final long READ_ONLY_MODE = 42205;

  static Reply read(Response response) throws IOException {
    BufferedSource body = response.body().source();
    if (body.request((MAX_MEGABYTES << 20) + 1L)) {
      throw new IOException("the reply is past the limit of " + MAX_MEGABYTES + " MB");
    }
    return new Reply(response.code(), object(body.readByteArray()));
  }

  boolean succeeded() {
    return status / 100 == 2;
  }

  /**
   * Whether the registry itself has judged the schema or the id. A refused login, a read-only
   * registry or a proxy's page says nothing about the record.
   */
  boolean isVerdict(boolean endpointMayBeAbsent) {
    if (!(body.get("error_code") instanceof Long code)) {
      return false;
    }
    return switch (status) {
      case 400, 409, 413, 422 -> code != READ_ONLY_MODE;
      case 404 -> code / 100 == 404 || endpointMayBeAbsent;
      default -> false;
    };
  }

  String reason() {
    return "HTTP " + status + (body.get("message") instanceof String message ? ": " + message : "");
  }

  private static Map<?, ?> object(byte[] json) {
    try {
      return JsonReader.DECIMALS.read(json) instanceof Map<?, ?> fields ? fields : Map.of();
    } catch (IOException | NumberFormatException notJson) {
      return Map.of();
    }
  }
}
