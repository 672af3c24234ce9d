package io.millrace.common.filter;

import static java.util.stream.Collectors.joining;

import io.millrace.common.value.Texts;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a field is compared with an operand. */
public enum Operator {
  EQUAL("="),
  NOT_EQUAL("!="),
  LESS("<"),
  LESS_OR_EQUAL("<="),
  GREATER(">"),
  GREATER_OR_EQUAL(">="),
  IN("in"),
  CONTAINS("contains");

  private final String symbol;

  Operator(String symbol) {
    this.symbol = symbol;
  }

  static Operator parse(String symbol) {
    for (Operator operator : values()) {
      if (operator.symbol.equalsIgnoreCase(symbol.strip())) {
        return operator;
      }
    }
    throw new IllegalArgumentException(
        "unknown operator '%s'; expected, in quotes, one of %s"
            .formatted(symbol, Stream.of(values()).map(Operator::symbol).collect(joining(" "))));
  }

  public String symbol() {
    return symbol;
  }

  boolean orders() {
    return this == LESS || this == LESS_OR_EQUAL || this == GREATER || this == GREATER_OR_EQUAL;
  }

  boolean holds(@Nullable Object field, Operand operand) {
    if (field == null) {
      return this == NOT_EQUAL ? operand.value() != null : operand.value() == null;
    }
    if (orders() && Texts.isBlank(field)) {
      return false;
    }
    return switch (this) {
      case EQUAL, IN -> operand.isEqualTo(field);
      case NOT_EQUAL -> !operand.isEqualTo(field);
      case LESS -> operand.rank(field) < 0;
      case LESS_OR_EQUAL -> operand.rank(field) <= 0;
      case GREATER -> operand.rank(field) > 0;
      case GREATER_OR_EQUAL -> operand.rank(field) >= 0;
      case CONTAINS -> operand.isIn(field);
    };
  }
}
