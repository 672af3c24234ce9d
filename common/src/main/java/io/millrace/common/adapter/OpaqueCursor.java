package io.millrace.common.adapter;

import io.millrace.common.config.Node;
import io.millrace.common.expression.Expression;
import java.util.Optional;

/**
 * A position that only the API understands: each run sends it as {@code $from}, and gets the next.
 */
public record OpaqueCursor(Expression next, Optional<Lookup> initial) {
  static boolean describes(Node cursor) {
    return "token".equals(cursor.get("format").value());
  }

  static OpaqueCursor parse(Node node, Node root) {
    node.allow("format", "next", "initial");
    return new OpaqueCursor(
        Names.jq(node.get("next"), Names.REPLY),
        node.get("initial").optional(initial -> Lookup.parse(initial, root)));
  }
}
