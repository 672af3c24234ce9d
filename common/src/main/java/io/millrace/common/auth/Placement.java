package io.millrace.common.auth;

import io.millrace.common.config.Node;
import io.millrace.common.http.Credential;
import java.util.Optional;
import okhttp3.Headers;

/** Where a token goes in a request: by default, behind {@code Authorization: Bearer}. */
record Placement(boolean inQuery, String name, String prefix) {
  static final Placement BEARER = new Placement(false, "Authorization", "Bearer ");

  /** Reads {@code header} or {@code query}, and {@code prefix}. */
  static Placement parse(Node node) {
    Optional<String> header = node.get("header").optional(Placement::headerName);
    Optional<String> query = node.get("query").optional(Node::text);
    if (header.isPresent() && query.isPresent()) {
      throw node.error("a token goes into either a header or a query parameter; name one");
    }
    Optional<String> name = header.or(() -> query);
    return new Placement(
        query.isPresent(),
        name.orElse(BEARER.name),
        node.get("prefix").optional(Node::text).orElse(name.isPresent() ? "" : BEARER.prefix));
  }

  Credential of(String token) {
    return inQuery
        ? Credential.query(name, prefix + token)
        : Credential.header(name, prefix + token);
  }

  private static String headerName(Node node) {
    String name = node.text();
    try {
      if (!name.contains(":")) {
        return Headers.of(name, "").name(0);
      }
    } catch (IllegalArgumentException e) {
      // Its message quotes the name, and a whole header with its key may stand here.
    }
    throw node.error("is not a header's name");
  }
}
