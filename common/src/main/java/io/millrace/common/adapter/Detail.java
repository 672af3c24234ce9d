package io.millrace.common.adapter;

import io.millrace.common.config.Node;
import io.millrace.common.expression.Expression;
import io.millrace.common.http.Reply;
import java.util.Optional;
import java.util.Set;

/**
 * The request that turns listed ids into records: one by one, or {@code batch} at a time.
 *
 * @param moreFields how many fields a request takes, where details only add to the listed record
 */
public record Detail(
    Exchange exchange,
    int batch,
    Expression records,
    Optional<Expression> id,
    Optional<Integer> moreFields,
    Missing missing) {
  private static final int MOST_IN_A_REQUEST = 10_000;

  /** What becomes of a listed record that has no detail. */
  public enum Missing {
    SKIPPED,
    DELETED
  }

  static Detail parse(Node node, Node root) {
    Exchange exchange =
        Exchange.parse(
            node, root, Names.DETAIL, "batch", "records", "id", "more_fields", "missing");
    int batch = node.get("batch").optional(Detail::count).orElse(1);
    if (node.get("more_fields").isPresent() && !exchange.request().uses("fields")) {
      throw node.get("more_fields").error("the request never uses $fields");
    }
    if (batch > 1 && (exchange.request().uses("id") || exchange.request().uses("record"))) {
      throw node.error("a batch has $ids and $records, not $id and $record");
    }
    Expression records =
        batch == 1 && !node.get("records").isPresent()
            ? Expression.compile(".", Set.of())
            : Names.jq(node.get("records"), Names.plus(Names.DETAIL, Reply.VARIABLES));
    return new Detail(
        exchange,
        batch,
        records,
        Names.optionalJq(node.get("id"), Names.RECORD),
        node.get("more_fields").optional(Detail::count),
        node.get("missing").choiceOr(Missing.SKIPPED));
  }

  private static int count(Node node) {
    return node.number(1, MOST_IN_A_REQUEST);
  }
}
