package io.millrace.common.filter;

import io.millrace.common.config.Node;
import io.millrace.common.value.FieldPath;
import java.util.List;
import java.util.Set;

/** Reads a filter's YAML. */
final class FilterParser {
  private FilterParser() {}

  static Filter read(Node node) {
    if (node.value() instanceof List) {
      return new Filter.All(parts(node));
    }
    Set<String> keys = node.allow("all", "any", "not", "field", "op", "value").fields().keySet();
    if (keys.equals(Set.of("all"))) {
      return new Filter.All(parts(node.get("all")));
    }
    if (keys.equals(Set.of("any"))) {
      return new Filter.Any(parts(node.get("any")));
    }
    if (keys.equals(Set.of("not"))) {
      return new Filter.Not(read(node.get("not")));
    }
    if (!keys.equals(Set.of("field", "op", "value"))) {
      throw node.error("a condition is one of all, any and not, or has field, op and value");
    }
    Operator operator = node.get("op").as(Operator::parse);
    Node value = node.get("value");
    List<Node> operands = operator == Operator.IN ? nonEmpty(value) : List.of(value);
    return new Filter.Comparison(
        node.get("field").as(FieldPath::parse),
        operator,
        operands.stream().map(operand -> operand(operand, operator)).toList());
  }

  private static List<Filter> parts(Node list) {
    return nonEmpty(list).stream().map(FilterParser::read).toList();
  }

  private static List<Node> nonEmpty(Node list) {
    if (list.items().isEmpty()) {
      throw list.error("needs at least one item");
    }
    return list.items();
  }

  private static Operand operand(Node node, Operator operator) {
    Object value = node.value();
    if (value == null
        ? operator.orders() || operator == Operator.CONTAINS
        : value instanceof Boolean && operator.orders()) {
      throw node.error("'" + operator.symbol() + "' cannot be used with " + value);
    }
    return value == null ? new Operand(null) : node.as(text -> new Operand(value));
  }
}
