package io.millrace.common.adapter;

import io.millrace.common.config.Node;
import java.util.Optional;

/** One way in which an API takes credentials. */
public record Auth(Type type, Optional<String> header, Optional<String> query, String prefix) {
  /** The values of {@code auth.type}. */
  public enum Type {
    NONE,
    BASIC,
    BEARER,
    API_KEY
  }

  static Auth parse(Node node) {
    Type type = node.allow("type", "header", "query", "prefix").get("type").choice(Type.class);
    if (type != Type.API_KEY) {
      node.allow("type");
    } else if (node.get("header").isPresent() == node.get("query").isPresent()) {
      throw node.error("an api_key goes into either a header or a query parameter; name one");
    }
    return new Auth(
        type,
        node.get("header").optional(name -> name.as(RequestTemplate::headerName)),
        node.get("query").optional(Node::text),
        node.get("prefix").optional(Node::text).orElse(""));
  }
}
