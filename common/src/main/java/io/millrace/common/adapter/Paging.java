package io.millrace.common.adapter;

import io.millrace.common.config.Node;
import io.millrace.common.expression.Expression;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How an API cuts a list into pages. {@code first} is the first value of {@code $page}. */
public record Paging(
    Type type,
    @Nullable Object first,
    Optional<Expression> next,
    Optional<Expression> more,
    Optional<Expression> total) {
  /** The values of {@code paging.type}. */
  public enum Type {
    NONE,
    PAGE,
    OFFSET,
    TOKEN,
    LINK
  }

  static Paging parse(Node node) {
    node.allow("type", "first", "next", "more", "total");
    Type type = node.isPresent() ? node.get("type").choice(Type.class) : Type.NONE;
    Node next = node.get("next");
    if (type == Type.TOKEN && !next.isPresent()) {
      throw next.error("is required for token paging: it selects the next token");
    }
    if (next.isPresent() && type != Type.TOKEN && type != Type.LINK) {
      throw next.error("belongs to token and link paging only");
    }
    Node first = node.get("first");
    Object start =
        switch (type) {
          case PAGE -> first.optional(Node::number).orElse(1L);
          case OFFSET -> first.optional(Node::number).orElse(0L);
          case NONE, TOKEN, LINK -> first.value();
        };
    return new Paging(
        type, start, selector(next), selector(node.get("more")), selector(node.get("total")));
  }

  boolean needsPageVariable() {
    return type != Type.NONE && type != Type.LINK;
  }

  private static Optional<Expression> selector(Node node) {
    return node.optional(source -> Read.jq(source, Read.REPLY_VARIABLES));
  }
}
