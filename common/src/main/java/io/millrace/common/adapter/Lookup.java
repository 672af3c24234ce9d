package io.millrace.common.adapter;

import io.millrace.common.config.Node;
import io.millrace.common.expression.Expression;

/** A request for one value, such as the names of all fields or the present position. */
public record Lookup(Exchange exchange, Expression select) {
  static Lookup parse(Node node, Node root) {
    return new Lookup(
        Exchange.parse(node, root, Names.RECORD, "select"),
        Names.jq(node.get("select"), Names.REPLY));
  }
}
