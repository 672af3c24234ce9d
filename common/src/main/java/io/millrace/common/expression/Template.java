package io.millrace.common.expression;

import io.millrace.common.config.TopicNames;
import io.millrace.common.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Text with jq inside double braces. */
public final class Template {
  private static final String OPEN = "{{";
  private static final String CLOSE = "}}";

  private final String source;
  // One more than there are expressions: text stands before, between and after them.
  private final List<String> texts;
  private final List<Expression> expressions;

  private Template(String source, List<String> texts, List<Expression> expressions) {
    this.source = source;
    this.texts = List.copyOf(texts);
    this.expressions = List.copyOf(expressions);
  }

  public static Template compile(String source, Set<String> known) {
    List<String> texts = new ArrayList<>();
    List<Expression> expressions = new ArrayList<>();
    int at = 0;
    for (int open = source.indexOf(OPEN); open >= 0; open = source.indexOf(OPEN, at)) {
      texts.add(source.substring(at, open));
      int close = closingBraces(source, open + OPEN.length());
      expressions.add(
          Expression.compile(source.substring(open + OPEN.length(), close).strip(), known));
      at = close + CLOSE.length();
    }
    texts.add(source.substring(at));
    return new Template(source, texts, expressions);
  }

  // jq has braces and strings of its own, so the first }} need not be the end.
  private static int closingBraces(String source, int from) {
    int depth = 0;
    boolean quoted = false;
    for (int i = from; i < source.length(); i++) {
      char c = source.charAt(i);
      if (c == '"') {
        quoted = !quoted;
      } else if (quoted) {
        i += c == '\\' ? 1 : 0;
      } else if (depth == 0 && source.startsWith(CLOSE, i)) {
        return i;
      } else if (c == '{' || c == '}') {
        depth += c == '{' ? 1 : -1;
      }
    }
    throw new ExpressionException(source, "{{ is never closed");
  }

  public boolean uses(String variable) {
    return expressions.stream().anyMatch(expression -> expression.uses(variable));
  }

  /** A template that is one whole expression keeps its type and may be null; any other is text. */
  public @Nullable Object value(@Nullable Object input, Variables variables) {
    if (expressions.size() == 1 && texts.get(0).isEmpty() && texts.get(1).isEmpty()) {
      return expressions.get(0).one(input, variables);
    }
    return text(input, variables, UnaryOperator.identity());
  }

  /** The text, with the value of each expression passed through {@code encoder}. */
  public String text(@Nullable Object input, Variables variables, UnaryOperator<String> encoder) {
    StringBuilder text = new StringBuilder(texts.get(0));
    for (int i = 0; i < expressions.size(); i++) {
      Object value = expressions.get(i).one(input, variables);
      if (value == null) {
        throw new ExpressionException(
            source,
            expressions.get(i)
                + " is null, which has no text; give it a value, or a fallback with //");
      }
      text.append(encoder.apply(Values.text(value))).append(texts.get(i + 1));
    }
    return text.toString();
  }

  /** The name of a topic, from a template that may use the {@code known} ones of the variables. */
  public static String topic(String source, Set<String> known, Variables variables) {
    return TopicNames.checked(
        compile(source, known).text(null, variables, UnaryOperator.identity()));
  }

  @Override
  public String toString() {
    return source;
  }
}
