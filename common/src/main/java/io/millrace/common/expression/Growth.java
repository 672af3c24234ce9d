package io.millrace.common.expression;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Function;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.internal.operators.BinaryOperator;
import net.thisptr.jackson.jq.path.Path;

/** Holds to their limits the parts of jq that can fill the heap before they give a value. */
final class Growth {
  private static final int LONGEST_TEXT = 1 << 25;
  static final int MOST_ITEMS = 1_000_000;

  private Growth() {}

  static void checkText(double length) {
    if (length > LONGEST_TEXT) {
      throw new LimitException("is past the limit of " + LONGEST_TEXT + " characters in one text");
    }
  }

  static void checkItems(double count) {
    if (count > MOST_ITEMS) {
      throw new LimitException("is past the limit of " + MOST_ITEMS + " items in one list");
    }
  }

  /** To set an item fills the list with nulls up to there. */
  static void checkIndex(JsonNode step) {
    if (step.isNumber()) {
      checkItems(step.doubleValue() + 1);
    }
  }

  static void install(Scope builtIns) {
    Function unguarded = builtIns.getFunction("setpath", 2);
    builtIns.addFunction(
        "setpath",
        2,
        (scope, arguments, input, path, output, version) ->
            unguarded.apply(
                scope,
                List.of(checkedPath(arguments.get(0)), arguments.get(1)),
                input,
                path,
                output,
                version));
  }

  private static Expression checkedPath(Expression paths) {
    return (scope, input, path, output, requirePath) ->
        paths.apply(
            scope,
            input,
            path,
            (steps, place) -> {
              steps.forEach(Growth::checkIndex);
              output.emit(steps, place);
            },
            requirePath);
  }

  /** What stands between the brackets of a new list. */
  record Items(Expression items) implements Expression {
    @Override
    public void apply(
        Scope scope, JsonNode input, Path path, PathOutput output, boolean requirePath)
        throws JsonQueryException {
      int[] count = {0};
      items.apply(
          scope,
          input,
          path,
          (item, place) -> {
            checkItems(++count[0]);
            output.emit(item, place);
          },
          requirePath);
    }

    @Override
    public String toString() {
      return items.toString();
    }
  }

  /** A multiplication, which also repeats text. */
  record Times(BinaryOperator operator) implements BinaryOperator {
    @Override
    public JsonNode apply(ObjectMapper mapper, JsonNode left, JsonNode right)
        throws JsonQueryException {
      if (left.isTextual() || right.isTextual()) {
        JsonNode text = left.isTextual() ? left : right;
        JsonNode times = left.isTextual() ? right : left;
        checkText(Math.max(1, text.textValue().length()) * times.doubleValue());
      }
      return operator.apply(mapper, left, right);
    }

    @Override
    public String image() {
      return operator.image();
    }
  }
}
