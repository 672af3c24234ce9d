package io.millrace.common.expression;

/** A jq expression that does not compile, or that fails on its input. */
public final class ExpressionException extends IllegalArgumentException {
  ExpressionException(String source, String problem) {
    super("`" + source + "`: " + problem);
  }
}
