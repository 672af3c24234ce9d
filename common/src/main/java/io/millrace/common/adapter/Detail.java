package io.millrace.common.adapter;

import io.millrace.common.config.Node;
import io.millrace.common.expression.Expression;
import io.millrace.common.http.Reply;
import java.util.Optional;
import java.util.Set;

/** The request that turns listed ids into records: one by one, or {@code batch} at a time. */
public record Detail(Exchange exchange, int batch, Expression records, Optional<Expression> id) {
  static Detail parse(Node node, Node root) {
    Exchange exchange = Exchange.parse(node, root, Names.DETAIL, "batch", "records", "id");
    long batch = node.get("batch").optional(Node::number).orElse(1L);
    if (batch < 1 || batch > 10_000) {
      throw node.get("batch").error("must be between 1 and 10000");
    }
    if (batch > 1 && (exchange.request().uses("id") || exchange.request().uses("record"))) {
      throw node.error("a batch has $ids and $records, not $id and $record");
    }
    Expression records =
        batch == 1 && !node.get("records").isPresent()
            ? Expression.compile(".", Set.of())
            : Names.jq(node.get("records"), Names.plus(Names.DETAIL, Reply.VARIABLES));
    return new Detail(
        exchange, (int) batch, records, Names.optionalJq(node.get("id"), Names.RECORD));
  }
}
